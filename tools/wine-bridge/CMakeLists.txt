# A weft-compile.exe for Wine that forwards each request to the host's compiler, so that a Windows cross-build needs no
# Windows build of LLVM.
add_executable(weft-compile main.cpp)
target_compile_definitions(weft-compile PRIVATE "WEFT_HOST_COMPILER=\"${WEFT_HOST_COMPILER}\"")
target_link_libraries(weft-compile PRIVATE weft_protocol ws2_32)
