weft_library(protocol SOURCES wire.cpp USES weft_support)
