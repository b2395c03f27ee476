find_path(WEFT_OPENCL_HEADERS CL/cl_icd.h REQUIRED)
find_path(WEFT_SPIRV_GRAMMAR spirv/unified1/spirv.hpp11 REQUIRED)

set(host ${WEFT_PROCESSOR})
if(host STREQUAL aarch64)
  string(TOLOWER "${host}_${CMAKE_SYSTEM_NAME}" host)
endif()
weft_library(target SOURCES capabilities.cpp host.cpp host_${host}.cpp image_formats.cpp isa.cpp language.cpp
                            named_targets.cpp nvptx.cpp spirv.cpp target.cpp vulkan.cpp
             USES weft_abi weft_support)
target_include_directories(weft_target SYSTEM PUBLIC "${WEFT_OPENCL_HEADERS}" PRIVATE "${WEFT_SPIRV_GRAMMAR}")
target_compile_definitions(weft_target PUBLIC CL_TARGET_OPENCL_VERSION=300)

# WEFT_ISA_LEVELS: the names in this processor's table of levels, from the oldest. The tests run at each.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS isa.cpp)
file(READ isa.cpp text)
string(REGEX MATCH "IsaLevel ${WEFT_PROCESSOR}_levels[^;]+" table "${text}")
string(REGEX MATCHALL "[.]name = \"[^\"]+" levels "${table}")
if(NOT levels)
  message(FATAL_ERROR "isa.cpp has no table named ${WEFT_PROCESSOR}_levels")
endif()
list(TRANSFORM levels REPLACE ".*\"" "")
set(WEFT_ISA_LEVELS ${levels} PARENT_SCOPE)
