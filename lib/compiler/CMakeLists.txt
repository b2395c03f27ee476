include(WeftStaticLLVM)
find_library(WEFT_SPIRV_TOOLS NAMES libSPIRV-Tools.a SPIRV-Tools REQUIRED)
find_path(WEFT_SPIRV_HEADERS spirv-tools/libspirv.hpp REQUIRED)

# All the parts together, for the tests of passes.
add_library(weft_compiler_parts INTERFACE)

# compiler_part(NAME [FOLDER folder] [USES part...] [LIBRARIES library...])
#
# Makes the files in one folder, without its subfolders, the static library weft_compiler_NAME, where slashes
# become underscores. The folder defaults to NAME. Its headers are included as "compiler/FOLDER/file.h", and only
# by the parts that name it in USES, so any other dependency fails to compile. A part can use only earlier ones.
function(compiler_part name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" FOLDER "USES;LIBRARIES")
  if(NOT arg_FOLDER)
    set(arg_FOLDER ${name})
  endif()
  string(REPLACE / _ target weft_compiler_${name})
  cmake_path(ABSOLUTE_PATH arg_FOLDER NORMALIZE OUTPUT_VARIABLE source)
  file(GLOB headers RELATIVE "${source}" CONFIGURE_DEPENDS "${source}/*.h")
  file(GLOB sources CONFIGURE_DEPENDS "${source}/*.cpp")
  set(include_folder "${PROJECT_BINARY_DIR}/headers/${target}")
  weft_forward_headers("${source}" "${include_folder}/compiler/${arg_FOLDER}" ${headers})

  if(sources)
    add_library(${target} STATIC ${sources})
    target_include_directories(${target} PUBLIC "${include_folder}")
    target_link_libraries(${target} PUBLIC weft_protocol weft_llvm PRIVATE ${arg_LIBRARIES})
    # Nearly all of a kernel's compile time is spent inside LLVM, so optimising this code further gains nothing.
    target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O1>)
    # Each unity batch pays again for LLVM's headers, so a part is a single batch.
    set_target_properties(${target} PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
  else()
    add_library(${target} INTERFACE)
    target_include_directories(${target} INTERFACE "${include_folder}")
  endif()
  foreach(part IN LISTS arg_USES)
    string(REPLACE / _ used weft_compiler_${part})
    if(NOT TARGET ${used})
      message(FATAL_ERROR "The compiler's part '${name}' uses '${part}', which is not declared before it")
    endif()
    target_link_libraries(${target} PRIVATE ${used})
  endforeach()
  target_link_libraries(weft_compiler_parts INTERFACE ${target})
endfunction()

compiler_part(ir)
compiler_part(builtins USES ir)
compiler_part(program USES ir builtins)

compiler_part(frontend/opencl_c USES ir builtins program)
compiler_part(frontend/spirv USES ir builtins LIBRARIES "${WEFT_SPIRV_TOOLS}")
compiler_part(frontend USES ir builtins program frontend/opencl_c frontend/spirv)

compiler_part(checks USES ir)
compiler_part(debug_info USES ir)
compiler_part(backend FOLDER .) # Only backend.h. A part that uses it also needs ir and debug_info.
compiler_part(item USES ir builtins program checks debug_info backend)
compiler_part(codegen USES ir)

compiler_part(cpu/analysis USES ir)
compiler_part(cpu/plan USES ir cpu/analysis)
compiler_part(cpu/tile USES ir cpu/analysis)
compiler_part(cpu/widen USES ir cpu/analysis)
compiler_part(cpu/groups USES ir cpu/analysis)
compiler_part(cpu/tune USES ir cpu/analysis)
compiler_part(cpu/link USES ir builtins)
compiler_part(cpu/isa USES ir codegen cpu/link)
compiler_part(cpu USES ir program debug_info backend item cpu/analysis cpu/plan cpu/tile cpu/widen cpu/groups cpu/tune
                       cpu/isa)

compiler_part(simt USES ir builtins program debug_info backend item)
compiler_part(nvptx USES ir builtins program debug_info backend item codegen simt)
compiler_part(vulkan/lower USES ir builtins program debug_info backend item simt)
compiler_part(vulkan/emit USES ir vulkan/lower LIBRARIES "${WEFT_SPIRV_TOOLS}")
compiler_part(vulkan USES ir builtins program debug_info backend item simt vulkan/lower vulkan/emit)

compiler_part(server USES ir frontend debug_info backend item cpu nvptx vulkan)
add_library(weft_compiler ALIAS weft_compiler_server)

foreach(part IN ITEMS frontend_spirv vulkan_lower vulkan_emit)
  target_include_directories(weft_compiler_${part} SYSTEM PRIVATE "${WEFT_SPIRV_HEADERS}")
endforeach()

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
add_dependencies(weft_compiler_builtins weft_builtins)
