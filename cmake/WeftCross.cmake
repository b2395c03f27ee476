# A cross-build uses the host's weft-compile instead of building its own. That works because the driver and the compiler
# exchange only serialised messages, and it is much faster than an emulated compiler.

file(MAKE_DIRECTORY "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
if(WEFT_HOST_COMPILER MATCHES "[.]exe$") # Every Windows release ships the x64 compiler.
  add_custom_command(OUTPUT "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/weft-compile.exe" DEPENDS "${WEFT_HOST_COMPILER}"
    COMMAND "${CMAKE_COMMAND}" -E copy "${WEFT_HOST_COMPILER}" "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}" VERBATIM)
  add_custom_target(weft-compile DEPENDS "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/weft-compile.exe")
elseif(WIN32)
  add_subdirectory(tools/wine-bridge)
else()
  file(CREATE_LINK "${WEFT_HOST_COMPILER}" "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/weft-compile" SYMBOLIC)
  add_custom_target(weft-compile)
endif()
