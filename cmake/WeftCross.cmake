# A cross-build has no compiler of its own. Only bytes pass between the driver and the compiler, so the host's serves,
# and is far quicker than one under an emulator would be.

file(MAKE_DIRECTORY "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
if(WIN32)
  add_subdirectory(tools/wine-bridge)
else()
  file(CREATE_LINK "${WEFT_HOST_COMPILER}" "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/weft-compile" SYMBOLIC)
  add_custom_target(weft-compile)
endif()
