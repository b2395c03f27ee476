# Weft's SDK, for find_package(OpenCL CONFIG). Defines OpenCL::OpenCL, and the variables of CMake's FindOpenCL.

get_filename_component(_weft_sdk "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
set(OpenCL_INCLUDE_DIRS "${_weft_sdk}/include")
set(OpenCL_LIBRARIES OpenCL::OpenCL)

if(NOT TARGET OpenCL::OpenCL)
  add_library(OpenCL::OpenCL SHARED IMPORTED)
  set_target_properties(OpenCL::OpenCL PROPERTIES INTERFACE_INCLUDE_DIRECTORIES "${OpenCL_INCLUDE_DIRS}")
  if(MINGW)
    set_target_properties(OpenCL::OpenCL PROPERTIES
      IMPORTED_LOCATION "${_weft_sdk}/bin/OpenCL.dll" IMPORTED_IMPLIB "${_weft_sdk}/lib/libOpenCL.dll.a")
  elseif(WIN32)
    set_target_properties(OpenCL::OpenCL PROPERTIES
      IMPORTED_LOCATION "${_weft_sdk}/bin/OpenCL.dll" IMPORTED_IMPLIB "${_weft_sdk}/lib/OpenCL.lib")
  else()
    set_target_properties(OpenCL::OpenCL PROPERTIES
      IMPORTED_LOCATION "${_weft_sdk}/lib/libOpenCL.so.1" IMPORTED_SONAME libOpenCL.so.1)
  endif()
endif()
unset(_weft_sdk)
