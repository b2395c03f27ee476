# Finds LLVM, and the programs of the same release that build the built-in library and run the pass tests.

find_program(WEFT_LLVM_CONFIG NAMES llvm-config-22 llvm-config-19 llvm-config REQUIRED)
execute_process(COMMAND "${WEFT_LLVM_CONFIG}" --cmakedir
                OUTPUT_VARIABLE llvm_cmake_folder OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(LLVM REQUIRED CONFIG HINTS "${llvm_cmake_folder}")

find_program(WEFT_CLANG clang HINTS "${LLVM_TOOLS_BINARY_DIR}" NO_DEFAULT_PATH REQUIRED)
find_program(WEFT_LLVM_AR llvm-ar HINTS "${LLVM_TOOLS_BINARY_DIR}" NO_DEFAULT_PATH REQUIRED)
