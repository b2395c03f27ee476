weft_test(extensions SOURCES command_buffer_test.cpp enqueue_test.cpp language_test.cpp memory_test.cpp
                             multi_queue_test.cpp pipe_test.cpp pointer_test.cpp query_test.cpp semaphore_test.cpp
                             spirv_test.cpp)
weft_slice(extensions test_extensions)

# Assembles each SPIR-V module for the target's pointer width, into the folder where spirv_test.cpp looks for it.
find_program(WEFT_SPIRV_AS spirv-as REQUIRED)
math(EXPR BITS "${CMAKE_SIZEOF_VOID_P} * 8")
set(SIZE "%long")
if(BITS EQUAL 32)
  set(SIZE "%int")
endif()
file(GLOB modules RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" CONFIGURE_DEPENDS modules/*.spvasm)
foreach(module IN LISTS modules)
  configure_file(${module} ${module} @ONLY)
  string(REPLACE .spvasm .spv binary ${module})
  add_custom_command(OUTPUT ${binary} DEPENDS "${CMAKE_CURRENT_BINARY_DIR}/${module}"
                     COMMAND "${WEFT_SPIRV_AS}" --target-env spv1.4 ${module} -o ${binary} VERBATIM)
  target_sources(test_extensions PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/${binary}")
endforeach()
