#include "cuda/module.h"

#include "client/cache.h"
#include "support/exit_guard.h"

namespace weft {

using cuda::check;
using cuda::driver;

namespace {

constexpr size_t log_bytes = 4096;

Bytes assemble(Bytes ptx) {
  std::string log(log_bytes, '\0');
  cuda::JitOption options[] = {cuda::JitOption::error_log, cuda::JitOption::error_log_bytes};
  void* values[] = {log.data(), reinterpret_cast<void*>(log_bytes)};
  cuda::Linker handle = nullptr;
  check(driver().create_linker(std::size(options), options, values, &handle), "start NVIDIA's compiler");
  const std::unique_ptr<cuda::OpaqueLinker, decltype(driver().destroy_linker)> linker(
      handle, driver().destroy_linker);
  static constinit ExitHandlers exit_handlers;
  exit_handlers.add();  // CUDA has now loaded its compiler's library.

  ptx.push_back(0);
  void* image = nullptr;
  size_t size = 0;
  cuda::Result result =
      driver().add_to_linker(handle, cuda::ptx_input, ptx.data(), ptx.size(), "kernel", 0, nullptr, nullptr);
  if (result == cuda::Result::success) result = driver().link(handle, &image, &size);
  require(result == cuda::Result::success || log.front() == '\0', CL_OUT_OF_RESOURCES,
          "NVIDIA's compiler rejects the kernel: ", log.c_str());
  check(result, "compile a kernel");
  const auto* bytes = static_cast<const uint8_t*>(image);
  return {bytes, bytes + size};
}

Bytes machine_code(const Gpu& gpu, const Bytes& ptx) {
  const CacheEntry entry(concat("CUDA ", driver().release, " for ", gpu.capability()), ptx);
  if (std::optional<Reply> cached = entry.load(); cached && cached->code)
    return std::move(cached->code->library);
  Bytes image = assemble(ptx);
  entry.store({.outcome = Outcome::success, .code = NativeCode{.library = image}});
  return image;
}

}  // namespace

CudaKernel::CudaKernel(Gpu& gpu, const NativeCode& code) : gpu_(gpu) {
  const ExitGuard guard;
  require(guard.allows_call(), CL_OUT_OF_RESOURCES, "cannot load a kernel: the process is exiting");
  const Gpu::Current current(gpu);
  static constinit ExitHandlers exit_handlers;
  exit_handlers.add();
  check(driver().load_module(&module_, machine_code(gpu, code.library).data()), "load a kernel");
  try {
    read_attributes(code);
  } catch (const Error&) {
    driver().unload_module(module_);
    throw;
  }
}

CudaKernel::~CudaKernel() {
  if (const ExitGuard guard; guard.allows_call()) gpu_.destroy(driver().unload_module, module_);
}

void CudaKernel::read_attributes(const NativeCode& code) {
  check(driver().find_function(&function_, module_, code.entry.c_str()), "load a kernel");
  const auto attribute = [&](cuda::FunctionAttribute name) -> size_t {
    int value = 0;
    check(driver().function_attribute(&value, name, function_), "query a kernel");
    return value;
  };
  max_group_items = attribute(cuda::FunctionAttribute::threads_per_block);
  registers_ = attribute(cuda::FunctionAttribute::registers);
  private_bytes = attribute(cuda::FunctionAttribute::local_bytes);
  max_local_bytes = max_shared_bytes(gpu_) - attribute(cuda::FunctionAttribute::static_shared_bytes);
  check(driver().set_function_attribute(function_, cuda::FunctionAttribute::max_dynamic_shared_bytes,
                                        static_cast<int>(max_local_bytes)),
        "raise a kernel's limit on shared memory");
}

std::string CudaKernel::resources() const {
  return concat(registers_, " registers, ", private_bytes, " bytes of private memory");
}

size_t max_shared_bytes(const Gpu& gpu) {
  return std::max(gpu.attribute(cuda::DeviceAttribute::shared_bytes),
                  gpu.attribute(cuda::DeviceAttribute::optional_shared_bytes));
}

}  // namespace weft
