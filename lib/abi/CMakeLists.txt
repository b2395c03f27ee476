weft_library(abi)
