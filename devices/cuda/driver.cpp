#include "cuda/driver.h"

#include "runtime/objects/error.h"
#include "support/library.h"

namespace weft::cuda {
namespace {

constexpr int oldest_release = 11000;

constinit Driver functions;

Library open_driver() {
  for (const char* name : {"libcuda.so.1", "nvcuda.dll"})
    if (std::optional<Library> library = Library::open_system(name)) return std::move(*library);
  throw std::runtime_error("NVIDIA's driver is not installed");
}

template <class Pointer>
void find(const Library& library, const char* symbol, Pointer& pointer) {
  pointer = reinterpret_cast<Pointer>(library.symbol(symbol));
}

}  // namespace

void start_driver() {
  if (sizeof(void*) != sizeof(Address)) throw std::runtime_error("CUDA needs a 64-bit process");
  const Library& library = open_driver().keep_loaded();

  find(library, "cuDriverGetVersion", functions.version);
  if (functions.version(&functions.release) != Result::success || functions.release < oldest_release) {
    throw std::runtime_error(concat("NVIDIA's driver is too old: it has CUDA ", functions.release / 1000, ".",
                                    functions.release % 1000 / 10, ", and Weft needs ",
                                    oldest_release / 1000));
  }
#define WEFT_FIND(name, symbol, parameters) find(library, #symbol, functions.name);
  WEFT_CUDA_FUNCTIONS(WEFT_FIND)
#undef WEFT_FIND
  functions.write_word =
      reinterpret_cast<decltype(functions.write_word)>(library.find("cuStreamWriteValue32_v2"));
  // Since CUDA 11.4. The older function gives all the instances of a partitioned GPU one UUID.
  if (library.find("cuDeviceGetUuid_v2") != nullptr)
    find(library, "cuDeviceGetUuid_v2", functions.device_uuid);
  check(functions.initialize(0), "start CUDA");
}

const Driver& driver() { return functions; }

void check(Result result, const char* action) {
  if (result == Result::success) [[likely]]
    return;
  const char* text = nullptr;
  functions.error_text(result, &text);
  fail(CL_OUT_OF_RESOURCES, "cannot ", action, ": ", text != nullptr ? text : "an unknown error",
       " (CUDA error ", static_cast<int>(result), ")");
}

}  // namespace weft::cuda
