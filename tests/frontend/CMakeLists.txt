weft_test(frontend SOURCES arguments_test.cpp include_test.cpp link_test.cpp options_test.cpp source_test.cpp)
weft_test(targets SOURCES layout_test.cpp USES weft_compiler)
