add_executable(weft-compile main.cpp)
target_link_libraries(weft-compile PRIVATE weft_compiler)
install(TARGETS weft-compile)
