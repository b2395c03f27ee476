include(WeftStaticLLVM)
find_library(WEFT_SPIRV_TOOLS NAMES libSPIRV-Tools.a SPIRV-Tools REQUIRED)
find_path(WEFT_SPIRV_HEADERS spirv-tools/libspirv.hpp REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
weft_library(compiler SOURCES ${sources} USES weft_protocol weft_llvm "${WEFT_SPIRV_TOOLS}")
target_include_directories(weft_compiler SYSTEM PRIVATE "${WEFT_SPIRV_HEADERS}")
# Nearly all of a compilation's time is spent inside LLVM.
target_compile_options(weft_compiler PRIVATE $<$<CONFIG:Release>:-O1>)

execute_process(COMMAND "${WEFT_CLANG}" -print-resource-dir
                OUTPUT_VARIABLE clang_resources OUTPUT_STRIP_TRAILING_WHITESPACE)
set(embedded_files "${clang_resources}/include/opencl-c-base.h")
set(embedded_paths "WEFT_BASE_HEADER=\"${embedded_files}\"")
list(APPEND embedded_files "${PROJECT_SOURCE_DIR}/kernel/prelude.h")
list(APPEND embedded_paths "WEFT_PRELUDE=\"${PROJECT_SOURCE_DIR}/kernel/prelude.h\"")
foreach(bits IN LISTS WEFT_ADDRESS_BITS)
  set(archive "${PROJECT_BINARY_DIR}/kernel/builtins-${bits}.a")
  list(APPEND embedded_files "${archive}")
  list(APPEND embedded_paths "WEFT_BUILTINS_${bits}=\"${archive}\"")
endforeach()
set_source_files_properties(builtins/embedded.cpp PROPERTIES OBJECT_DEPENDS "${embedded_files}"
                                                    COMPILE_DEFINITIONS "${embedded_paths}")
add_dependencies(weft_compiler weft_builtins)
