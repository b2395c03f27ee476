# On Win32, GCC passes an empty struct in one stack word, and Clang in none. libstdc++ is built by GCC, and has member
# functions that take such a tag struct, such as std::string::_M_construct. Clang instantiates its own copies of them,
# and if the linker binds one compiler's call to the other's copy, the stack is corrupted. So programs link a copy of
# libstdc++ in which those functions are renamed.

find_file(WEFT_LIBSTDCXX libstdc++.a PATHS ${CMAKE_CXX_IMPLICIT_LINK_DIRECTORIES} NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH)
if(NOT WEFT_LIBSTDCXX OR NOT "stdc++" IN_LIST CMAKE_CXX_IMPLICIT_LINK_LIBRARIES)
  return()
endif()

set(folder "${PROJECT_BINARY_DIR}/libstdc++")
if("${WEFT_LIBSTDCXX}" IS_NEWER_THAN "${folder}/libstdc++.a")
  find_program(WEFT_GNU_OBJCOPY NAMES ${CMAKE_CXX_COMPILER_TARGET}-objcopy objcopy REQUIRED)
  execute_process(COMMAND "${CMAKE_NM}" --defined-only --extern-only "${WEFT_LIBSTDCXX}" OUTPUT_VARIABLE symbols ERROR_QUIET)
  string(REGEX MATCHALL " __Z[^ \n]+(_iterator_tag|__true_type|__false_type)\n" names "${symbols}")
  list(REMOVE_DUPLICATES names)
  list(TRANSFORM names REPLACE " (.+)\n" "\\1 \\1_gcc\n")
  file(WRITE "${folder}/names" ${names})
  execute_process(COMMAND "${WEFT_GNU_OBJCOPY}" "--redefine-syms=${folder}/names" "${WEFT_LIBSTDCXX}" "${folder}/libstdc++.a"
                  COMMAND_ERROR_IS_FATAL ANY)
endif()
link_directories(BEFORE "${folder}")
