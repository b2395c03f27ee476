# Each folder here is found without being listed. One that calls weft_device adds a kind of device to the driver.

# weft_device(NAME SOURCES file... [USES target...])
#
# Like weft_library. One of the sources defines a DeviceKind, so all of them are linked although nothing calls them.
function(weft_device name)
  weft_library(${name} OBJECTS ${ARGN})
  set_property(GLOBAL APPEND PROPERTY WEFT_DEVICES weft_${name})
endfunction()

file(GLOB folders CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(file IN LISTS folders)
  cmake_path(GET file PARENT_PATH folder)
  add_subdirectory("${folder}")
endforeach()
