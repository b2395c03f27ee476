# Shared by the toolchain files for Windows, which set `target` and `triple` first. The build uses Clang and LLD, with
# the headers and libraries of Debian's MinGW-w64.

include("${CMAKE_CURRENT_LIST_DIR}/common.cmake")
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_RC_COMPILER ${triple}-windres)
# MinGW's libstdc++ is built by GCC, which uses emulated thread-local storage.
set(CMAKE_CXX_FLAGS_INIT -femulated-tls)
set(WEFT_SYSROOT "$ENV{WEFT_SYSROOTS}/${target}" CACHE PATH "The libraries that scripts/build made for the target")
set(CMAKE_FIND_ROOT_PATH "${WEFT_SYSROOT}" "/usr/${triple}")
set(ENV{PKG_CONFIG_LIBDIR} "${WEFT_SYSROOT}/lib/pkgconfig")
