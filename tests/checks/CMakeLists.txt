weft_test(checks SOURCES access_test.cpp race_test.cpp uninitialized_test.cpp)
set_property(TEST checks APPEND PROPERTY ENVIRONMENT WEFT_CHECK=1)
weft_slice(checks test_checks)
