# The initial CMake cache for scripts/build-windows-llvm. It enables only the parts of LLVM that weft-compile.exe links.

function(set_cached name value)
  set(${name} "${value}" CACHE STRING "")
endfunction()

set_cached(CMAKE_BUILD_TYPE Release)
set_cached(CMAKE_C_COMPILER clang-22)
set_cached(CMAKE_CXX_COMPILER clang++-22)
set_cached(CMAKE_EXE_LINKER_FLAGS -fuse-ld=lld)
set_cached(CMAKE_SHARED_LINKER_FLAGS -fuse-ld=lld)
set_cached(LLVM_ENABLE_PROJECTS "clang;lld")
set_cached(LLVM_TARGETS_TO_BUILD "X86;AArch64;NVPTX")
set_cached(LLVM_HOST_TRIPLE x86_64-w64-windows-gnu)
set_cached(LLVM_DISABLE_ASSEMBLY_FILES ON) # CMake would assemble them for the host.
set_cached(CMAKE_PROJECT_LLVM_INCLUDE "${CMAKE_CURRENT_LIST_DIR}/WindowsLLVMHeaders.cmake")

# TableGen runs on the host, so Debian's binaries are used.
set(host_tools /usr/lib/llvm-19/bin)
set_cached(LLVM_NATIVE_TOOL_DIR ${host_tools})
set_cached(LLVM_TABLEGEN ${host_tools}/llvm-tblgen)
set_cached(LLVM_HEADERS_TABLEGEN ${host_tools}/llvm-tblgen)
set_cached(CLANG_TABLEGEN ${host_tools}/clang-tblgen)

foreach(part IN ITEMS LLVM_INCLUDE_TESTS LLVM_INCLUDE_BENCHMARKS LLVM_INCLUDE_EXAMPLES LLVM_INCLUDE_DOCS
                      LLVM_INCLUDE_UTILS LLVM_BUILD_TOOLS LLVM_ENABLE_WARNINGS LLVM_ENABLE_ZLIB LLVM_ENABLE_ZSTD
                      LLVM_ENABLE_LIBXML2 CLANG_BUILD_TOOLS CLANG_ENABLE_ARCMT CLANG_ENABLE_STATIC_ANALYZER)
  set_cached(${part} OFF)
endforeach()
