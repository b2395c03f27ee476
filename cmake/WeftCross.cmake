# A cross-build has no compiler of its own. Only bytes pass between the driver and the compiler, so the host's serves,
# and is far quicker than one under an emulator would be.

file(MAKE_DIRECTORY "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
if(WEFT_HOST_COMPILER MATCHES "[.]exe$") # In a release, 32-bit Windows gets the compiler that was built for 64.
  add_custom_command(OUTPUT "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/weft-compile.exe" DEPENDS "${WEFT_HOST_COMPILER}"
    COMMAND "${CMAKE_COMMAND}" -E copy "${WEFT_HOST_COMPILER}" "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}" VERBATIM)
  add_custom_target(weft-compile DEPENDS "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/weft-compile.exe")
elseif(WIN32)
  add_subdirectory(tools/wine-bridge)
else()
  file(CREATE_LINK "${WEFT_HOST_COMPILER}" "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/weft-compile" SYMBOLIC)
  add_custom_target(weft-compile)
endif()
