set(patterns lib/abi/*.h lib/compiler/*.cpp lib/compiler/*.h lib/protocol/*.cpp lib/protocol/*.h
             lib/target/*.cpp lib/target/*.h kernel/*.cl kernel/*.h kernel/*.txt)
list(TRANSFORM patterns PREPEND "${PROJECT_SOURCE_DIR}/")
file(GLOB_RECURSE identifying_sources CONFIGURE_DEPENDS ${patterns})
list(JOIN identifying_sources "\n" lines)
file(CONFIGURE OUTPUT identifying_sources.txt CONTENT "${lines}\n")
add_custom_command(
  OUTPUT build_id.cpp
  COMMAND "${CMAKE_COMMAND}" -DLIST=identifying_sources.txt -DOUTPUT=build_id.cpp
          "-DTEMPLATE=${CMAKE_CURRENT_SOURCE_DIR}/build_id.cpp.in" -DVERSION=${PROJECT_VERSION}
          -DLLVM_VERSION=${WEFT_LLVM_VERSION} -P "${PROJECT_SOURCE_DIR}/cmake/WriteBuildId.cmake"
  DEPENDS ${identifying_sources} build_id.cpp.in
  VERBATIM)

weft_library(protocol SOURCES binary.cpp build_id.cpp checks.cpp digest.cpp native_code.cpp options.cpp printf.cpp
                              signature.cpp vendor_options.cpp wire.cpp
             USES weft_target)
