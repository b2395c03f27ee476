weft_library(support SOURCES bytes.cpp)
