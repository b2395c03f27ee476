# Defines weft_llvm: Clang, LLVM and LLD as static libraries, with only the back ends that Weft has targets
# for. The shared libraries take tens of milliseconds to load, which every cold build would pay.
#
# The archives are named directly, because the targets that LLVM exports drag the shared library in.

set(backends X86 AArch64 ARM RISCV NVPTX)
set(components lto passes option coverage frontenddriver frontendhlsl frontendopenmp windowsdriver libdriver debuginfopdb)
set(unused_backends ${LLVM_TARGETS_TO_BUILD})
foreach(backend IN LISTS backends)
  if(backend IN_LIST LLVM_TARGETS_TO_BUILD)
    list(APPEND components ${backend})
    list(REMOVE_ITEM unused_backends ${backend})
  endif()
endforeach()

execute_process(COMMAND "${WEFT_LLVM_CONFIG}" --link-static --ignore-libllvm --libnames ${components}
                OUTPUT_VARIABLE names OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
separate_arguments(names)
list(FILTER names EXCLUDE REGEX "Polly")
foreach(name IN ITEMS CodeGen Frontend Driver Options Parse Serialization Sema APINotes Analysis
                      AnalysisLifetimeSafety ASTMatchers Edit AST Lex Basic Support)
  list(APPEND names libclang${name}.a)
endforeach()
list(APPEND names liblldCOFF.a liblldELF.a liblldCommon.a libLLVMDTLTO.a)

set(archives)
foreach(name IN LISTS names)
  if(EXISTS "${LLVM_LIBRARY_DIR}/${name}") # The set of libraries differs between releases.
    list(APPEND archives "${LLVM_LIBRARY_DIR}/${name}")
  endif()
endforeach()
list(JOIN archives "," archives)

# LLD registers every back end, and can call Polly, for link-time optimisation, which Weft never asks of it.
set(unused_symbols _Z18getPollyPluginInfov)
# Nor does Weft ask for a manifest in a DLL, which would bring in libxml2.
set(manifest N4llvm16windows_manifest)
list(APPEND unused_symbols _Z${manifest}11isAvailableEv)
foreach(member IN ITEMS C1Ev D1Ev 5mergeENS_15MemoryBufferRefE 17getMergedManifestEv)
  list(APPEND unused_symbols _Z${manifest}21WindowsManifestMerger${member})
endforeach()
foreach(backend IN LISTS unused_backends)
  foreach(part IN ITEMS TargetInfo Target TargetMC AsmPrinter AsmParser)
    list(APPEND unused_symbols LLVMInitialize${backend}${part})
  endforeach()
endforeach()
list(TRANSFORM unused_symbols REPLACE "(.+)" "void \\1(void) {}\n")
list(JOIN unused_symbols "" unused_definitions)
file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/unused_llvm_parts.c" CONTENT "${unused_definitions}")

add_library(weft_llvm STATIC "${PROJECT_BINARY_DIR}/unused_llvm_parts.c")
target_include_directories(weft_llvm SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
if(LLVM_BUILD_MAIN_SRC_DIR) # An LLVM that is not installed has each project's headers apart.
  target_include_directories(weft_llvm SYSTEM INTERFACE "${LLVM_BUILD_MAIN_SRC_DIR}/../clang/include"
    "${LLVM_BUILD_MAIN_SRC_DIR}/../lld/include" "${LLVM_BINARY_DIR}/tools/clang/include")
endif()
if(NOT LLVM_ENABLE_RTTI)
  target_compile_options(weft_llvm INTERFACE -fno-rtti)
endif()

find_package(Threads REQUIRED)
target_link_libraries(weft_llvm INTERFACE "$<LINK_GROUP:RESCAN,${archives}>" Threads::Threads ${CMAKE_DL_LIBS})
if(LLVM_ENABLE_ZLIB)
  find_library(WEFT_ZLIB NAMES libz.a z REQUIRED)
  target_link_libraries(weft_llvm INTERFACE "${WEFT_ZLIB}")
endif()
if(LLVM_ENABLE_ZSTD)
  find_library(WEFT_ZSTD NAMES libzstd.a zstd REQUIRED)
  target_link_libraries(weft_llvm INTERFACE "${WEFT_ZSTD}")
endif()

target_link_options(weft_llvm INTERFACE LINKER:--gc-sections LINKER:--undefined=_Z18getPollyPluginInfov)
if(WIN32)
  target_link_libraries(weft_llvm INTERFACE ntdll ole32 psapi uuid version ws2_32)
elseif(WEFT_SANITIZERS) # A static C++ library would replace some of the sanitizer's allocation functions.
  target_link_options(weft_llvm INTERFACE -no-pie)
else()
  target_link_options(weft_llvm INTERFACE -no-pie -Wno-unused-command-line-argument -static-libstdc++ -static-libgcc)
endif()
