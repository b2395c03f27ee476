# A cross-build has no compiler of its own. Only bytes pass between the driver and the compiler, so the host's serves,
# and is far quicker than one under an emulator would be.

file(MAKE_DIRECTORY "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
file(CREATE_LINK "${WEFT_HOST_COMPILER}" "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/weft-compile" SYMBOLIC)
add_custom_target(weft-compile)

# `emulate PROGRAM [ARG...]` runs one of the target's programs.
list(JOIN CMAKE_CROSSCOMPILING_EMULATOR "' '" words)
file(GENERATE OUTPUT "${PROJECT_BINARY_DIR}/emulate" CONTENT "#!/bin/sh\nexec '${words}' \"$@\"\n"
     FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)
