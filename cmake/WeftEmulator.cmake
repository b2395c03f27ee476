# Writes the script `emulate PROGRAM [ARG...]` into the build folder. It runs a cross-built program under QEMU or Wine.

if(WIN32)
  # Programs find the drop-in OpenCL.dll on the path.
  set(CMAKE_CROSSCOMPILING_EMULATOR env "WINEPATH=Z:${CMAKE_RUNTIME_OUTPUT_DIRECTORY}" "${PROJECT_SOURCE_DIR}/scripts/lib/wine")
  if(WEFT_PROCESSOR STREQUAL aarch64)
    list(APPEND CMAKE_CROSSCOMPILING_EMULATOR --arm)
  endif()
endif()
list(JOIN CMAKE_CROSSCOMPILING_EMULATOR "' '" words)
file(GENERATE OUTPUT "${PROJECT_BINARY_DIR}/emulate" CONTENT "#!/bin/sh\nexec '${words}' \"$@\"\n"
     FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)
