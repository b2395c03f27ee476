# What the toolchain files for other Linux targets share. Each sets `target`, `triple` and `emulator` first.
# scripts/build unpacks the target's libraries into the sysroot.

set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSROOT "$ENV{WEFT_SYSROOTS}/${target}" CACHE PATH "The target's headers and libraries")
set(CMAKE_C_COMPILER_TARGET ${triple})
set(CMAKE_CXX_COMPILER_TARGET ${triple})
set(CMAKE_LIBRARY_ARCHITECTURE ${triple})
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
foreach(kind IN ITEMS LIBRARY INCLUDE PACKAGE)
  set(CMAKE_FIND_ROOT_PATH_MODE_${kind} ONLY)
endforeach()
set(ENV{PKG_CONFIG_SYSROOT_DIR} "${CMAKE_SYSROOT}")
set(ENV{PKG_CONFIG_LIBDIR} "${CMAKE_SYSROOT}/usr/lib/${triple}/pkgconfig:${CMAKE_SYSROOT}/usr/share/pkgconfig")

set(CMAKE_CROSSCOMPILING_EMULATOR "${CMAKE_CURRENT_LIST_DIR}/qemu" ${emulator} "${CMAKE_SYSROOT}" ${triple})
