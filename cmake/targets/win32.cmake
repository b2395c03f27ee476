set(CMAKE_SYSTEM_PROCESSOR x86)
set(target win32)
set(triple i686-w64-mingw32)
include("${CMAKE_CURRENT_LIST_DIR}/windows.cmake")
