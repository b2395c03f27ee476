// Has the first Vulkan device's driver compile every kernel of some programs, and prints their number.
// Nothing runs, so the driver needs no GPU.
//
// Usage: compile_pipelines OPTIONS FILE...
#include <iostream>
#include <list>

#include "client/compiler.h"
#include "protocol/wire.h"
#include "support/files.h"
#include "vulkan/vulkan_accelerator.h"

namespace weft::vulkan {
namespace {

void compile_kernel(VulkanAccelerator& gpu, const Target& target, const PortableModule& program,
                    const KernelSignature& kernel) {
  Specialization facts = usual_launch(kernel, {64, 1, 1});
  // With any format, each access to an image would have the code for all.
  for (uint32_t i = 0; i < kernel.arguments.size(); ++i)
    if (kernel.arguments[i].kind == ArgumentKind::image)
      facts.known_arguments.push_back({i, pack_image_format(CL_RGBA, CL_UNORM_INT8)});
  NativeCode code = successful_reply(GenerateRequest{.bitcode = program.bitcode,
                                                     .kernel = kernel.name,
                                                     .target = target,
                                                     .specialization = facts,
                                                     .verifies_stages = true})
                        .code.value();
  auto shader = decode<Shader>(code.library);
  shader.constants.clear();  // Uploading them would wait for the GPU.
  shader.local_size = {};
  code.library = encode(shader);
  // The stand-in for AMD's kernel module crashes once much memory has been freed.
  static auto& kept = *new std::list<VulkanKernel>;
  kept.emplace_back(gpu.gpu(), code, gpu.transfer_stream())
      .pipeline_for(facts.local_size, kernel.local_bytes + 1024);
}

void compile_all(const std::string& options, std::span<char*> files) {
  start_vulkan();
  auto& gpu = *new VulkanAccelerator(physical_devices().at(0));
  const Target target = gpu.physical().claimed_traits().target();
  size_t kernels = 0;
  for (const char* file : files) {
    const Language language = capabilities_of(target).language();
    const std::string source(text_of(read_file(file).value()));
    if (!language.features.has(Feature::fp64) && source.find("double") != std::string::npos &&
        files.size() > 1)
      continue;
    const PortableModule program = successful_reply(CompileRequest{.language = language,
                                                                   .source = {source},
                                                                   .options = parse_compile_options(options),
                                                                   .link = true})
                                       .module.value();
    for (const KernelSignature& kernel : program.signature.kernels) {
      std::cerr << file << ": " << kernel.name << "\n";
      compile_kernel(gpu, target, program, kernel);
      ++kernels;
    }
  }
  std::cout << kernels << " kernels for " << gpu.physical().properties.properties.deviceName << "\n";
}

}  // namespace
}  // namespace weft::vulkan

int main(int count, char** words) try {
  weft::vulkan::compile_all(words[1], {words + 2, words + count});
  return EXIT_SUCCESS;
} catch (const std::exception& error) {
  std::cerr << error.what() << "\n";
  return EXIT_FAILURE;
}
