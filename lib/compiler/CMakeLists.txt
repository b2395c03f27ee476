include(WeftStaticLLVM)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
weft_library(compiler SOURCES ${sources} USES weft_protocol weft_llvm)
# Nearly all of a compilation's time is spent inside LLVM.
target_compile_options(weft_compiler PRIVATE $<$<CONFIG:Release>:-O1>)
