weft_test(frontend SOURCES arguments_test.cpp include_test.cpp link_test.cpp options_test.cpp source_test.cpp)
