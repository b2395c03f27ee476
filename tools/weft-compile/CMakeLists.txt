add_executable(weft-compile main.cpp)
target_link_libraries(weft-compile PRIVATE weft_compiler)
install(TARGETS weft-compile)

# For the x86-64 packages. The compiler is a process of its own and loads nothing, so it need not share the system's glibc.
# On AArch64 it would crash: glibc's code reaches only 32 KiB of the global offset table, and LLVM's makes that larger.
add_executable(weft-compile-static EXCLUDE_FROM_ALL main.cpp)
target_link_libraries(weft-compile-static PRIVATE weft_compiler)
target_link_options(weft-compile-static PRIVATE -static)
