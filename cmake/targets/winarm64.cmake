set(CMAKE_SYSTEM_PROCESSOR ARM64)
set(target winarm64)
set(triple aarch64-w64-mingw32)
include("${CMAKE_CURRENT_LIST_DIR}/windows.cmake")

# Debian's MinGW-w64 is only for x86, so the sysroot has the C and C++ libraries too. See scripts/lib/mingw_arm.sh.
set(CMAKE_SYSROOT "${WEFT_SYSROOT}" CACHE PATH "The target's headers and libraries")
list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES CMAKE_SYSROOT)
set(CMAKE_CXX_FLAGS_INIT -stdlib=libc++)
set(CMAKE_RC_COMPILER llvm-windres-22)
