set(sources drop_in_test.cpp)
if(WIN32 AND CMAKE_SIZEOF_VOID_P EQUAL 4)
  list(APPEND sources stack_test.cpp)
elseif(WIN32)
  list(APPEND sources unwinding_test.cpp)
endif()
weft_test(abi SOURCES ${sources} USES weft_support)
add_dependencies(test_abi weft_driver weft_drop_in)
target_compile_definitions(test_abi PRIVATE CL_USE_DEPRECATED_OPENCL_2_0_APIS
  WEFT_ENTRY_POINTS="${WEFT_ENTRY_POINTS}" WEFT_ICD="$<TARGET_FILE:weft_driver>"
  WEFT_DROP_IN="$<TARGET_FILE:weft_drop_in>")
weft_slice(abi test_abi)

# The Python tests run on the host, and read a description of the build from build.json.
function(json_list result)
  list(TRANSFORM ARGN REPLACE "(.+)" "\"\\1\"")
  list(JOIN ARGN ", " items)
  set(${result} "[${items}]" PARENT_SCOPE)
endfunction()

separate_arguments(c_compiler NATIVE_COMMAND "${CMAKE_EXE_LINKER_FLAGS}")
list(PREPEND c_compiler "${CMAKE_C_COMPILER}")
set(cmake_options "-DCMAKE_C_COMPILER=${CMAKE_C_COMPILER}" "-DCMAKE_EXE_LINKER_FLAGS=${CMAKE_EXE_LINKER_FLAGS}")
if(CMAKE_CROSSCOMPILING)
  list(APPEND c_compiler --target=${CMAKE_C_COMPILER_TARGET} "--sysroot=${CMAKE_SYSROOT}")
  list(APPEND cmake_options "--toolchain=${CMAKE_TOOLCHAIN_FILE}" "-DCMAKE_SYSROOT=${CMAKE_SYSROOT}")
endif()
json_list(c_compiler ${c_compiler})
json_list(cmake_options ${cmake_options})
json_list(emulator ${CMAKE_CROSSCOMPILING_EMULATOR})
math(EXPR bits "8 * ${CMAKE_SIZEOF_VOID_P}")
file(GENERATE OUTPUT build.json CONTENT "{
  \"windows\": $<BOOL:${WIN32}>, \"bits\": ${bits}, \"processor\": \"${WEFT_PROCESSOR}\",
  \"folder\": \"${PROJECT_BINARY_DIR}\",
  \"sdk_in_prefix\": \"${WEFT_SDK_FOLDER}\",
  \"icd\": \"$<TARGET_FILE:weft_driver>\", \"tool\": \"$<TARGET_FILE:weft-tool>\", \"loader\": \"${OpenCL_LIBRARY}\",
  \"llvm_programs\": \"${WEFT_LLVM_PROGRAMS}\", \"cmake\": \"${CMAKE_COMMAND}\", \"cmake_options\": ${cmake_options},
  \"c_compiler\": ${c_compiler}, \"emulator\": ${emulator}
}\n")

foreach(name IN ITEMS exports features sdk)
  add_test(NAME ${name} COMMAND "${Python3_EXECUTABLE}" -B "${CMAKE_CURRENT_SOURCE_DIR}/${name}_test.py")
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "WEFT_ABI=${CMAKE_CURRENT_BINARY_DIR}/build.json" TIMEOUT 600)
  weft_slice(${name} weft-tool)
endforeach()
