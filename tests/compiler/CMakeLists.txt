add_executable(run_pass run_pass.cpp)
set_target_properties(run_pass PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
target_link_libraries(run_pass PRIVATE weft_compiler_parts)
find_program(WEFT_FILECHECK FileCheck HINTS "${LLVM_TOOLS_BINARY_DIR}" NO_DEFAULT_PATH REQUIRED)

# A line "; RUN PREFIX with ARGUMENTS" makes a test that checks run_pass's output against the PREFIX lines.
file(GLOB_RECURSE files CONFIGURE_DEPENDS *.ll)
foreach(file IN LISTS files)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${file}")
  cmake_path(GET file STEM stem)
  file(STRINGS "${file}" runs REGEX "^. RUN ")
  string(REGEX MATCHALL "RUN [A-Z]+ with [^;\\]+" runs "${runs}")
  if(NOT runs)
    message(FATAL_ERROR "${file} has no RUN line")
  endif()
  foreach(run IN LISTS runs)
    string(REGEX MATCH "RUN ([A-Z]+) with (.+)" matched "${run}")
    add_test(NAME pass.${stem}.${CMAKE_MATCH_1}
             COMMAND bash -o pipefail -c
                     "\"$0\" \"$1\" ${CMAKE_MATCH_2} | \"$2\" --check-prefix=${CMAKE_MATCH_1} \"$1\""
                     $<TARGET_FILE:run_pass> "${file}" "${WEFT_FILECHECK}")
  endforeach()
endforeach()

weft_test(targets SOURCES builtin_effects_test.cpp first_stage_test.cpp layout_test.cpp native_code_test.cpp
                          wide_sub_groups_test.cpp
          USES weft_compiler_parts)
target_compile_definitions(test_targets PRIVATE WEFT_WORKLOADS="${PROJECT_SOURCE_DIR}/bench/workloads")
