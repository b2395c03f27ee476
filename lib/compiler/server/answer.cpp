#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/DiagnosticPrinter.h>
#include <llvm/IR/LLVMContext.h>

#include "compiler/frontend/frontend.h"
#include "compiler/ir/error.h"
#include "compiler/server/generate.h"
#include "compiler/server/server.h"

namespace weft {
namespace {

/// Collects LLVM's errors, on which its default handler would exit. Warnings are dropped, since they mean
/// nothing to a kernel's author.
class ErrorCollector : public llvm::DiagnosticHandler {
 public:
  explicit ErrorCollector(std::string& errors) : errors_(errors) {}

  bool handleDiagnostics(const llvm::DiagnosticInfo& diagnostic) override {
    if (diagnostic.getSeverity() == llvm::DS_Error) {
      llvm::DiagnosticPrinterRawOStream printer(errors_);
      diagnostic.print(printer << "error: ");
      printer << "\n";
    }
    return true;
  }

 private:
  llvm::raw_string_ostream errors_;
};

void dispatch(const Request& request, llvm::LLVMContext& context, Reply& reply) {
  if (const auto* compiling = std::get_if<CompileRequest>(&request)) {
    compile(*compiling, context, reply);
  } else if (const auto* reading = std::get_if<SpirvRequest>(&request)) {
    compile(*reading, context, reply);
  } else if (const auto* linking = std::get_if<LinkRequest>(&request)) {
    link(*linking, context, reply);
  } else {
    reply.code = generate(std::get<GenerateRequest>(request), context);
  }
}

}  // namespace

Reply answer(const Request& request) {
  Reply reply;
  std::string errors;
  try {
    llvm::LLVMContext context;
    context.setDiagnosticHandler(std::make_unique<ErrorCollector>(errors));
    dispatch(request, context, reply);
  } catch (const ProgramError& error) {
    errors += std::string("error: ") + error.what() + "\n";
  } catch (const InvalidOptions& error) {
    reply.outcome = Outcome::invalid_options;
    errors += std::string("error: ") + error.what() + "\n";
  } catch (const std::exception& error) {
    reply.outcome = Outcome::internal_error;
    errors +=
        std::string("internal error: ") + error.what() + "\nThis is a fault in Weft. Please report it.\n";
  }

  if (!errors.empty()) {
    reply.log += errors;
    reply.module.reset();
    reply.code.reset();
  }
  if (reply.module || reply.code || reply.constants) reply.outcome = Outcome::success;
  return reply;
}

}  // namespace weft
