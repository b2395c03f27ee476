#include "compiler/server/generate.h"

#include <llvm/Bitcode/BitcodeReader.h>

#include "compiler/cpu/pipeline.h"
#include "compiler/ir/error.h"
#include "compiler/item/work_item.h"
#include "compiler/nvptx/pipeline.h"
#include "compiler/vulkan/pipeline.h"

namespace weft {

using namespace llvm;

namespace {

std::unique_ptr<Module> read_program(const Bytes& bitcode, LLVMContext& context) {
  Expected<std::unique_ptr<Module>> module =
      parseBitcodeFile(MemoryBufferRef(text_of(bitcode), "program"), context);
  if (!module) throw ProgramError("cannot read the program's IR: " + toString(module.takeError()));
  return std::move(*module);
}

/// The switch has no default, so that an instruction set without a back end does not compile.
std::unique_ptr<Backend> create_backend(Compilation& compilation) {
  switch (compilation.request.target.isa) {
    case Isa::x86:
    case Isa::x86_64:
    case Isa::armv7:
    case Isa::riscv64:
    case Isa::aarch64: return create_cpu_backend(compilation);
    case Isa::nvptx: return create_nvptx_backend(compilation);
    case Isa::vulkan: return create_vulkan_backend(compilation);
  }
  throw InternalError("the request's target has an unknown instruction set");
}

}  // namespace

NativeCode generate(const GenerateRequest& request, LLVMContext& context) {
  const std::unique_ptr<Module> module = read_program(request.bitcode, context);
  Compilation compilation{request, *module};
  const std::unique_ptr<Backend> backend = create_backend(compilation);
  WorkItem item = make_work_item(compilation, *backend);
  backend->compile(item);
  return std::move(compilation.code);
}

}  // namespace weft
