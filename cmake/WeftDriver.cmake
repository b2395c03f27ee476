# libweft: the entry points and the devices as one library, and the files that tell ICD loaders of it.

set(exports "${PROJECT_SOURCE_DIR}/lib/opencl/exports.map")
add_library(weft_driver SHARED)
set_target_properties(weft_driver PROPERTIES OUTPUT_NAME weft LINK_DEPENDS "${exports}")
target_link_libraries(weft_driver PRIVATE weft_opencl weft_devices)
target_link_options(weft_driver PRIVATE
  "LINKER:--version-script=${exports}" LINKER:--gc-sections LINKER:--no-undefined
  LINKER:-Bsymbolic    # The loader exports the same names.
  LINKER:-z,nodelete   # Threads may still be in its code when the loader closes it.
  -static-libstdc++)   # The application may have an older one.

file(GENERATE OUTPUT "${PROJECT_BINARY_DIR}/vendors/weft.icd" CONTENT "$<TARGET_FILE:weft_driver>\n")

set(WEFT_ICD_FOLDER "/etc/OpenCL/vendors" CACHE STRING "Where installing registers the driver, absolute or in the prefix")
install(TARGETS weft_driver)
# The prefix can still change at this point, with `cmake --install --prefix`.
install(CODE "
  cmake_path(ABSOLUTE_PATH CMAKE_INSTALL_PREFIX OUTPUT_VARIABLE prefix)
  cmake_path(APPEND prefix \"${CMAKE_INSTALL_LIBDIR}\" \"$<TARGET_FILE_NAME:weft_driver>\" OUTPUT_VARIABLE library)
  cmake_path(APPEND prefix \"${WEFT_ICD_FOLDER}\" OUTPUT_VARIABLE folder)
  file(WRITE \"${PROJECT_BINARY_DIR}/install/weft.icd\" \"\${library}\\n\")
  file(INSTALL \"${PROJECT_BINARY_DIR}/install/weft.icd\" DESTINATION \"\${folder}\")")
