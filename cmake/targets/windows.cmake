# What the toolchain files for Windows share: Clang and LLD, with the headers and libraries of Debian's MinGW-w64.
# Each sets `target` and `triple` first.

include("${CMAKE_CURRENT_LIST_DIR}/common.cmake")
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_RC_COMPILER ${triple}-windres)
# That libstdc++ was built by GCC, whose thread-local variables are emulated.
set(CMAKE_CXX_FLAGS_INIT -femulated-tls)
set(WEFT_SYSROOT "$ENV{WEFT_SYSROOTS}/${target}" CACHE PATH "The libraries that scripts/build made for the target")
set(CMAKE_FIND_ROOT_PATH "${WEFT_SYSROOT}" "/usr/${triple}")
set(ENV{PKG_CONFIG_LIBDIR} "${WEFT_SYSROOT}/lib/pkgconfig")
