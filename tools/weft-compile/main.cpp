// The compiler process that libweft starts, and a way for Weft's developers to run it by hand.
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <sstream>
#include <utility>

#include "compiler/server/server.h"
#include "protocol/build_id.h"
#include "support/environment.h"
#include "support/files.h"
#include "target/capabilities.h"
#include "target/host.h"
#include "target/named_targets.h"

namespace weft {
namespace {

constexpr const char* usage = R"(usage: weft-compile --serve BUILD_ID
       weft-compile --replay FILE
       weft-compile FILE.cl [KERNEL] [--local XxYxZ] [--gang WIDTH] [--sub-group SIZE] [--dump FOLDER]
                    [--options TEXT] [--target TARGET] [--fuse LOCAL_BYTES]

The first form answers libweft. The second repeats a request that libweft saved when this build of the compiler
failed on it. The third compiles one kernel, or all, as for a launch with uniform groups, no offset, small ids
and disjoint buffers. --dump writes the IR after each stage, and the assembly. --fuse lets a GPU's back end fuse
work-groups that have that much local memory.
)";

struct Job {
  std::string file;
  std::string options;
  GenerateRequest generate;
};

std::vector<std::string> split(const std::string& text, char separator) {
  std::vector<std::string> parts;
  std::istringstream stream(text);
  for (std::string part; std::getline(stream, part, separator);) parts.push_back(part);
  return parts;
}

void apply_option(const std::string& name, const std::string& value, Job& job) {
  Specialization& specialization = job.generate.specialization;
  if (name == "--local") {
    const std::vector<std::string> sizes = split(value + "x1x1", 'x');
    for (size_t i = 0; i < 3; ++i) specialization.local_size[i] = std::stoul(sizes[i]);
  } else if (name == "--gang") {
    job.generate.gang_width = std::stoul(value);
  } else if (name == "--sub-group") {
    specialization.sub_group_size = std::stoul(value);
  } else if (name == "--fuse") {
    specialization.fusion = {4, {true, true, true}, static_cast<uint32_t>(std::stoul(value))};
  } else if (name == "--dump") {
    job.generate.dump_folder = value;
  } else if (name == "--options") {
    job.options = value;
  } else if (name == "--target") {
    const std::optional<Target> target = target_named(value);
    if (!target) throw std::invalid_argument("the targets are " + target_names());
    job.generate.target = *target;
  } else {
    throw std::invalid_argument("unknown option " + name);
  }
}

Job parse_job(const std::vector<std::string>& words) {
  Job job;
  job.generate.target = host_processor().target;
  job.generate.specialization.sub_group_size = 8;
  job.generate.verifies_stages = true;
  for (size_t i = 0; i < words.size(); ++i) {
    if (!words[i].starts_with("-")) {
      (job.file.empty() ? job.file : job.generate.kernel) = words[i];
    } else if (i + 1 < words.size()) {
      apply_option(words[i], words[i + 1], job);
      ++i;
    } else {
      throw std::invalid_argument(words[i] + " needs a value");
    }
  }
  return job;
}

Reply answer_or_throw(const Request& request) {
  Reply reply = answer(request);
  std::fputs(reply.log.c_str(), stderr);
  if (reply.outcome != Outcome::success) throw std::runtime_error("the build failed");
  return reply;
}

Bytes contents_of(const std::string& path) {
  std::optional<Bytes> contents = read_file(from_utf8(path));
  if (!contents) throw std::runtime_error("cannot read " + path);
  return std::move(*contents);
}

PortableModule build(const Job& job) {
  return *answer_or_throw(CompileRequest{.language = capabilities_of(job.generate.target).language(),
                                         .source = {std::string(text_of(contents_of(job.file)))},
                                         .options = parse_compile_options(job.options),
                                         .working_folder = to_utf8(std::filesystem::current_path()),
                                         .link = true})
              .module;
}

void generate_kernel(GenerateRequest request, const KernelSignature& kernel) {
  request.kernel = kernel.name;
  const Specialization given =
      std::exchange(request.specialization, usual_launch(kernel, request.specialization.local_size));
  request.specialization.fusion = given.fusion;
  if (kernel.uses_sub_groups) request.specialization.sub_group_size = given.sub_group_size;
  const NativeCode code = *answer_or_throw(request).code;
  std::printf("%s: gangs of %u, %zu bytes\n", kernel.name.c_str(), code.gang_width, code.library.size());
}

void run_job(Job job) {
  const PortableModule module = build(job);
  job.generate.bitcode = module.bitcode;
  bool found = job.generate.kernel.empty();
  for (const KernelSignature& kernel : module.signature.kernels) {
    if (!job.generate.kernel.empty() && kernel.name != job.generate.kernel) continue;
    generate_kernel(job.generate, kernel);
    found = true;
  }
  if (!found) throw std::runtime_error("there is no kernel " + job.generate.kernel);
}

int run(const std::vector<std::string>& words) {
  if (words.empty() || words[0] == "--help") {
    std::fputs(usage, stderr);
    return words.empty() ? EXIT_FAILURE : EXIT_SUCCESS;
  }
  try {
    if (words[0] == "--serve") {
      if (words.size() != 2 || words[1] != build_id())
        throw std::runtime_error("this compiler is not from the same build of Weft as the driver");
      serve();
    } else if (words[0] == "--replay" && words.size() == 2) {
      answer_or_throw(decode<Request>(contents_of(words[1])));
    } else {
      run_job(parse_job(words));
    }
    return EXIT_SUCCESS;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "weft-compile: %s\n", error.what());
    return EXIT_FAILURE;
  }
}

}  // namespace
}  // namespace weft

int main(int count, char** words) {
  int status = EXIT_FAILURE;
  weft::run_guarded([&] { status = weft::run(weft::program_arguments(count, words)); });
  return status;
}
