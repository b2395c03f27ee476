set(CMAKE_SYSTEM_PROCESSOR AMD64)
set(target win64)
set(triple x86_64-w64-mingw32)
include("${CMAKE_CURRENT_LIST_DIR}/windows.cmake")
