# Finds LLVM, and the programs of the same release that build the built-in library and run the pass tests.

find_program(WEFT_LLVM_CONFIG NAMES llvm-config-22 llvm-config-19 llvm-config REQUIRED)
function(ask_llvm_config option result)
  execute_process(COMMAND "${WEFT_LLVM_CONFIG}" ${option} OUTPUT_VARIABLE answer OUTPUT_STRIP_TRAILING_WHITESPACE)
  set(${result} "${answer}" PARENT_SCOPE)
endfunction()
ask_llvm_config(--version WEFT_LLVM_VERSION)
ask_llvm_config(--bindir WEFT_LLVM_PROGRAMS)

find_program(WEFT_CLANG clang HINTS "${WEFT_LLVM_PROGRAMS}" NO_DEFAULT_PATH REQUIRED)
find_program(WEFT_LLVM_AR llvm-ar HINTS "${WEFT_LLVM_PROGRAMS}" NO_DEFAULT_PATH REQUIRED)

if(NOT WEFT_HOST_COMPILER)
  ask_llvm_config(--cmakedir llvm_cmake_folder)
  find_package(LLVM REQUIRED CONFIG HINTS "${llvm_cmake_folder}")
endif()
