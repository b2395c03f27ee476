# example_test(NAME [PRINTS pattern] [DEPENDS target...] COMMAND word...)
function(example_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" PRINTS "DEPENDS;COMMAND")
  add_test(NAME example_${name}
           COMMAND "${Python3_EXECUTABLE}" -B "${CMAKE_CURRENT_SOURCE_DIR}/expect.py" ".*${arg_PRINTS}"
                   ${CMAKE_CROSSCOMPILING_EMULATOR} ${arg_COMMAND})
  set_tests_properties(example_${name} PROPERTIES ENVIRONMENT "${WEFT_TEST_ENVIRONMENT}" TIMEOUT 300)
  weft_slice(example_${name} sdk ${arg_DEPENDS})
endfunction()

function(program_test name)
  example_test(${name} ${ARGN} DEPENDS ${name}
               COMMAND "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/${name}${CMAKE_EXECUTABLE_SUFFIX}")
endfunction()

foreach(name IN ITEMS vector_add matrix_product image_filter)
  program_test(${name})
endforeach()
add_test(NAME example_split_cpu_gpu COMMAND split_cpu_gpu)
set_tests_properties(example_split_cpu_gpu PROPERTIES ENVIRONMENT "${WEFT_TEST_ENVIRONMENT}" TIMEOUT 300)
weft_slice(example_split_cpu_gpu split_cpu_gpu)
program_test(formula_client PRINTS "undeclared identifier 'unheard_of'")
program_test(runtime_loading PRINTS "from clCreateCommandQueueWithProperties")

# The driver with only the exports of OpenCL 1.2, to imitate an old library.
weft_driver_library(old_library old_opencl "^1[.]. api")
example_test(runtime_loading_fallback PRINTS "as a fallback" DEPENDS runtime_loading old_library
             COMMAND $<TARGET_FILE:runtime_loading> $<TARGET_FILE:old_library>)

set(client "${PROJECT_SOURCE_DIR}/examples/ctypes_client.py")
set(reason "Reason: .*misspelt")
if(WIN32)
  foreach(name IN ITEMS mingw_import_library mingw_straight_to_dll msvc_client)
    program_test(${name})
  endforeach()
  if(NOT CMAKE_CROSSCOMPILING)
    example_test(ctypes PRINTS "${reason}" COMMAND "${Python3_EXECUTABLE}" "${client}" $<TARGET_FILE:weft_drop_in>)
  elseif(CMAKE_SYSTEM_PROCESSOR STREQUAL AMD64) # scripts/test fetches this MSVC-built Python, which exists only for Win64.
    example_test(ctypes PRINTS "${reason}"
                 COMMAND "${WEFT_SYSROOT}/python/python.exe" -B "${client}" "Z:$<TARGET_FILE:weft_drop_in>")
  endif()
elseif(NOT CMAKE_CROSSCOMPILING)
  example_test(ctypes PRINTS "${reason}" COMMAND "${Python3_EXECUTABLE}" "${client}")
  example_test(ctypes_drop_in PRINTS "${reason}"
               COMMAND "${Python3_EXECUTABLE}" "${client}" $<TARGET_FILE:weft_drop_in>)
  # GHC is too large to require for every build, so the program is compiled by a test.
  add_test(NAME example_haskell_builds
           COMMAND ghc -threaded -Wall -Werror -outputdir haskell "${PROJECT_SOURCE_DIR}/examples/HaskellClient.hs"
                   -lOpenCL -o haskell_client)
  example_test(haskell COMMAND "${CMAKE_CURRENT_BINARY_DIR}/haskell_client")
  set_tests_properties(example_haskell_builds PROPERTIES FIXTURES_SETUP haskell)
  set_tests_properties(example_haskell PROPERTIES FIXTURES_REQUIRED haskell)
endif()
