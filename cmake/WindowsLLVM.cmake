# The initial cache of the LLVM that scripts/build-windows-llvm builds: only what weft-compile.exe links.

function(choose name value)
  set(${name} "${value}" CACHE STRING "")
endfunction()

choose(CMAKE_BUILD_TYPE Release)
choose(CMAKE_C_COMPILER clang-22)
choose(CMAKE_CXX_COMPILER clang++-22)
choose(CMAKE_EXE_LINKER_FLAGS -fuse-ld=lld)
choose(CMAKE_SHARED_LINKER_FLAGS -fuse-ld=lld)
choose(LLVM_ENABLE_PROJECTS "clang;lld")
choose(LLVM_TARGETS_TO_BUILD "X86;NVPTX")
choose(LLVM_HOST_TRIPLE x86_64-w64-windows-gnu)
choose(LLVM_DISABLE_ASSEMBLY_FILES ON) # CMake would assemble them for the host.

# The generators run on the host, and Debian has them ready.
choose(LLVM_NATIVE_TOOL_DIR /usr/lib/llvm-19/bin)
choose(LLVM_TABLEGEN /usr/lib/llvm-19/bin/llvm-tblgen)
choose(LLVM_HEADERS_TABLEGEN /usr/lib/llvm-19/bin/llvm-tblgen)
choose(CLANG_TABLEGEN /usr/lib/llvm-19/bin/clang-tblgen)

foreach(part IN ITEMS LLVM_INCLUDE_TESTS LLVM_INCLUDE_BENCHMARKS LLVM_INCLUDE_EXAMPLES LLVM_INCLUDE_DOCS
                      LLVM_INCLUDE_UTILS LLVM_BUILD_TOOLS LLVM_ENABLE_WARNINGS LLVM_ENABLE_ZLIB LLVM_ENABLE_ZSTD
                      LLVM_ENABLE_LIBXML2 CLANG_BUILD_TOOLS CLANG_ENABLE_ARCMT CLANG_ENABLE_STATIC_ANALYZER)
  choose(${part} OFF)
endforeach()
