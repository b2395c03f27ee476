# Settings for every cross-build. The target's own toolchain file sets `target` and `triple` first.
# The scripts read `triple`, `debian_architecture` and `address_bits` from that file, so keep each on its own line.

set(CMAKE_C_COMPILER_TARGET ${triple})
set(CMAKE_CXX_COMPILER_TARGET ${triple})
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
foreach(kind IN ITEMS LIBRARY INCLUDE PACKAGE)
  set(CMAKE_FIND_ROOT_PATH_MODE_${kind} ONLY)
endforeach()
