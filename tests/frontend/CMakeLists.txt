weft_test(frontend SAVES_PROGRAMS SOURCES arguments_test.cpp dialect_test.cpp include_test.cpp link_test.cpp
                                           options_test.cpp overloads_test.cpp source_test.cpp unusual_code_test.cpp)
weft_test(limits SOURCES limits_test.cpp)
