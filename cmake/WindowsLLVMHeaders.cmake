# LLVM's own project() includes this, to give its libraries precompiled headers. Most of their files take longer to parse
# the same headers again than to optimise.

set(weft_ir_headers
  llvm/ADT/MapVector.h llvm/ADT/PostOrderIterator.h llvm/ADT/SetVector.h llvm/ADT/SmallSet.h llvm/ADT/Statistic.h
  llvm/ADT/StringExtras.h llvm/IR/DebugInfo.h llvm/IR/DiagnosticInfo.h llvm/IR/Dominators.h llvm/IR/IRBuilder.h
  llvm/IR/InstIterator.h llvm/IR/IntrinsicInst.h llvm/IR/Module.h llvm/IR/PassManager.h llvm/InitializePasses.h llvm/Pass.h
  llvm/Support/CommandLine.h llvm/Support/Debug.h llvm/TargetParser/Triple.h)
set(weft_passes_headers ${weft_ir_headers}
  llvm/Analysis/AliasAnalysis.h llvm/Analysis/AssumptionCache.h llvm/Analysis/LoopInfo.h
  llvm/Analysis/OptimizationRemarkEmitter.h llvm/Analysis/ScalarEvolution.h llvm/Analysis/TargetLibraryInfo.h
  llvm/Analysis/TargetTransformInfo.h llvm/Analysis/ValueTracking.h llvm/IR/PatternMatch.h)
set(weft_back_end_headers ${weft_ir_headers}
  llvm/CodeGen/LiveIntervals.h llvm/CodeGen/MachineDominators.h llvm/CodeGen/MachineFrameInfo.h
  llvm/CodeGen/MachineFunctionPass.h llvm/CodeGen/MachineInstrBuilder.h llvm/CodeGen/MachineLoopInfo.h
  llvm/CodeGen/MachineModuleInfo.h llvm/CodeGen/MachineRegisterInfo.h llvm/CodeGen/Passes.h llvm/CodeGen/TargetInstrInfo.h
  llvm/CodeGen/TargetLowering.h llvm/CodeGen/TargetSubtargetInfo.h llvm/MC/MCContext.h llvm/MC/MCStreamer.h
  llvm/Target/TargetMachine.h)
set(weft_ast_headers
  clang/AST/ASTContext.h clang/AST/Attr.h clang/AST/DeclObjC.h clang/AST/DeclTemplate.h clang/AST/StmtVisitor.h
  clang/Basic/SourceManager.h clang/Basic/TargetInfo.h)
set(weft_sema_headers ${weft_ast_headers} clang/Lex/Preprocessor.h clang/Sema/Lookup.h clang/Sema/SemaInternal.h)
set(weft_clang_ir_headers ${weft_ast_headers} ${weft_ir_headers})
set(weft_driver_headers clang/Driver/Compilation.h clang/Driver/Driver.h clang/Driver/DriverDiagnostic.h
  clang/Driver/Options.h llvm/Option/ArgList.h llvm/Support/VirtualFileSystem.h)
set(weft_support_headers
  llvm/ADT/APFloat.h llvm/ADT/DenseSet.h llvm/ADT/SmallString.h llvm/ADT/StringExtras.h llvm/ADT/StringMap.h
  llvm/Support/CommandLine.h llvm/Support/Error.h llvm/Support/FileSystem.h llvm/Support/FormatVariadic.h
  llvm/Support/MemoryBuffer.h)

# share_headers(GROUP LIBRARY...)
function(share_headers group)
  set(owner weft_${group})
  file(CONFIGURE OUTPUT "${CMAKE_BINARY_DIR}/${owner}.cpp" CONTENT "")
  add_library(${owner} OBJECT EXCLUDE_FROM_ALL "${CMAKE_BINARY_DIR}/${owner}.cpp")
  llvm_update_compile_flags(${owner})
  add_dependencies(${owner} intrinsics_gen vt_gen omp_gen clang-tablegen-targets ClangDriverOptions)
  target_include_directories(${owner} PRIVATE "${CMAKE_SOURCE_DIR}/../clang/include" "${CMAKE_BINARY_DIR}/tools/clang/include")
  list(TRANSFORM ${owner}_headers REPLACE "(.+)" "<\\1>")
  target_precompile_headers(${owner} PRIVATE ${${owner}_headers})
  foreach(library IN LISTS ARGN)
    if(TARGET obj.${library})
      set(library obj.${library})
    endif()
    target_precompile_headers(${library} REUSE_FROM ${owner})
  endforeach()
endfunction()

function(share_all_headers)
  share_headers(ir LLVMCore LLVMBitReader LLVMBitWriter LLVMAsmParser LLVMLinker LLVMLTO)
  share_headers(passes LLVMAnalysis LLVMTransformUtils LLVMScalarOpts LLVMipo LLVMInstCombine LLVMVectorize
                LLVMInstrumentation LLVMObjCARCOpts LLVMCoroutines LLVMPasses)
  share_headers(back_end LLVMCodeGen LLVMSelectionDAG LLVMGlobalISel LLVMAsmPrinter LLVMX86CodeGen LLVMAArch64CodeGen
                LLVMNVPTXCodeGen)
  share_headers(ast clangAST clangAnalysis clangFrontend clangSerialization)
  share_headers(sema clangSema clangParse)
  share_headers(clang_ir clangCodeGen)
  share_headers(driver clangDriver)
  share_headers(support LLVMMC LLVMMCParser LLVMObject LLVMDebugInfoCodeView LLVMDebugInfoDWARF LLVMDebugInfoPDB
                LLVMProfileData LLVMRemarks LLVMTextAPI LLVMX86Desc LLVMAArch64Desc clangBasic clangLex lldCOFF lldELF lldCommon)
  # A name of this file's own clashes with one in the shared headers.
  set_source_files_properties("${CMAKE_SOURCE_DIR}/../clang/lib/Frontend/TextDiagnostic.cpp"
                              TARGET_DIRECTORY clangFrontend PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
endfunction()

cmake_language(DEFER CALL share_all_headers)
