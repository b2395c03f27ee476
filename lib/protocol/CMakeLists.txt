weft_library(protocol SOURCES printf.cpp wire.cpp USES weft_support)
