# Shared by the toolchain files for Linux targets, which set `target`, `triple`, `emulator` and `usual_cpu`
# first. WEFT_OTHER_CPUS has NAME=MODEL for each further model of QEMU's that the tests use. scripts/build unpacks the
# emulator, and the target's libraries into the sysroot.

include("${CMAKE_CURRENT_LIST_DIR}/common.cmake")
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSROOT "$ENV{WEFT_SYSROOTS}/${target}" CACHE PATH "The target's headers and libraries")
set(CMAKE_LIBRARY_ARCHITECTURE ${triple})
set(ENV{PKG_CONFIG_SYSROOT_DIR} "${CMAKE_SYSROOT}")
set(ENV{PKG_CONFIG_LIBDIR} "${CMAKE_SYSROOT}/usr/lib/${triple}/pkgconfig:${CMAKE_SYSROOT}/usr/share/pkgconfig")

set(WEFT_EMULATORS "$ENV{WEFT_SYSROOTS}/qemu-unpacked/usr/bin" CACHE PATH "The folder with QEMU's programs")
set(CMAKE_CROSSCOMPILING_EMULATOR "${CMAKE_CURRENT_LIST_DIR}/qemu" "${WEFT_EMULATORS}/${emulator}" ${usual_cpu} "${CMAKE_SYSROOT}" ${triple})
