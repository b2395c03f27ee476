#include "compiler/frontend/spirv/lines.h"

#include "compiler/ir/editing.h"

namespace weft::spirv {

Lines::Lines(Reader& reader) : reader_(reader), debug_(reader.module) {
  debug_.createCompileUnit(llvm::dwarf::DW_LANG_OpenCL, debug_.createFile(source_name, ""), "", false, "", 0,
                           "", llvm::DICompileUnit::LineTablesOnly);
  reader.module.addModuleFlag(llvm::Module::Warning, "Debug Info Version", llvm::DEBUG_METADATA_VERSION);
}

llvm::DISubprogram* Lines::describe(llvm::Function& function, llvm::DIFile* file, unsigned line) {
  function.setSubprogram(debug_.createFunction(
      file, function.getName(), "", file, line, debug_.createSubroutineType(debug_.getOrCreateTypeArray({})),
      line, llvm::DINode::FlagZero, llvm::DISubprogram::SPFlagDefinition));
  return function.getSubprogram();
}

void Lines::see(const Statement& statement) {
  if (statement.opcode == Op::OpLine) line_ = &statement;
  if (statement.opcode == Op::OpNoLine || statement.opcode == Op::OpFunctionEnd) line_ = nullptr;
  if (line_ == nullptr || reader_.builder.GetInsertBlock() == nullptr)
    return reader_.builder.SetCurrentDebugLocation({});

  llvm::DIFile* file = debug_.createFile(string_at(reader_.binary.definition((*line_)[0]).operands), "");
  llvm::Function& function = reader_.function();
  llvm::DILocalScope* scope =
      function.getSubprogram() ? function.getSubprogram() : describe(function, file, (*line_)[1]);
  if (scope->getFile() != file) scope = debug_.createLexicalBlockFile(scope, file);
  reader_.builder.SetCurrentDebugLocation(
      llvm::DILocation::get(function.getContext(), (*line_)[1], (*line_)[2], scope));
}

void Lines::finish() {
  for (llvm::Function& function : reader_.module) {
    for (llvm::CallInst* call : find_all<llvm::CallInst>(function)) {
      const llvm::Function* callee = defined_callee(*call);
      const llvm::DISubprogram* inner = callee ? callee->getSubprogram() : nullptr;
      if (inner && !function.getSubprogram()) describe(function, inner->getFile(), inner->getLine());
    }
    // LLVM needs a position for each call that it may inline.
    for (llvm::CallInst* call : find_all<llvm::CallInst>(function)) {
      if (function.getSubprogram() && !call->getDebugLoc())
        call->setDebugLoc(llvm::DILocation::get(function.getContext(), 0, 0, function.getSubprogram()));
    }
  }
  debug_.finalize();
}

}  // namespace weft::spirv
