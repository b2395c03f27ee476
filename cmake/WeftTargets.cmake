# What all of Weft's targets share: the language, the warnings, the output folders and the layering.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")

add_compile_options(-Wall -Wextra -Wno-missing-field-initializers -ffunction-sections -fdata-sections)
if(WEFT_WARNINGS_AS_ERRORS)
  add_compile_options(-Werror)
endif()

# weft_library(NAME [OBJECTS] SOURCES file... [USES target...])
#
# Makes the current folder the static library weft_NAME. Its headers are included as "NAME/file.h", and
# only by targets that use it, so a dependency that points the wrong way fails to compile. With OBJECTS,
# all of it is linked, whether or not anything refers to it.
function(weft_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg OBJECTS "" "SOURCES;USES")
  set(headers "${PROJECT_BINARY_DIR}/headers/${name}")
  file(MAKE_DIRECTORY "${headers}")
  file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}" "${headers}/${name}" SYMBOLIC)
  if(arg_OBJECTS)
    add_library(weft_${name} OBJECT ${arg_SOURCES})
  else()
    add_library(weft_${name} STATIC ${arg_SOURCES})
  endif()
  target_include_directories(weft_${name} PUBLIC "${headers}")
  target_link_libraries(weft_${name} PUBLIC ${arg_USES})
endfunction()
