# What the toolchain files for Windows share: Clang and LLD, with the headers and libraries of Debian's MinGW-w64.
# Each sets `target` and `triple` first.

set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_C_COMPILER_TARGET ${triple})
set(CMAKE_CXX_COMPILER_TARGET ${triple})
set(CMAKE_RC_COMPILER ${triple}-windres)
# That libstdc++ was built by GCC, whose thread-local variables are emulated.
set(CMAKE_CXX_FLAGS_INIT -femulated-tls)
set(WEFT_SYSROOT "$ENV{WEFT_SYSROOTS}/${target}" CACHE PATH "The libraries that scripts/build made for the target")
set(CMAKE_FIND_ROOT_PATH "${WEFT_SYSROOT}" "/usr/${triple}")
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
foreach(kind IN ITEMS LIBRARY INCLUDE PACKAGE)
  set(CMAKE_FIND_ROOT_PATH_MODE_${kind} ONLY)
endforeach()
set(ENV{PKG_CONFIG_LIBDIR} "${WEFT_SYSROOT}/lib/pkgconfig")
