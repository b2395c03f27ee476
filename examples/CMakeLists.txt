find_package(OpenCL REQUIRED)

foreach(example vector_add matrix_product image_filter)
  add_executable(${example} ${example}.c)
  set_target_properties(${example} PROPERTIES C_STANDARD 11)
  target_link_libraries(${example} PRIVATE OpenCL::OpenCL)
endforeach()
