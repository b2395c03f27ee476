# A weft-compile.exe for Wine that forwards each request to the host's compiler, so that a Windows cross-build needs no
# Windows build of LLVM. It is a Winelib program, because a Windows process cannot open pipes to a plain Linux one.

if(NOT WIN32)
  add_library(weft_wine_relay SHARED relay.cpp)
  target_link_libraries(weft_wine_relay PRIVATE weft_protocol)
  return()
endif()

find_program(WEFT_WINEGCC winegcc REQUIRED)
cmake_path(GET WEFT_HOST_COMPILER PARENT_PATH host_programs)
cmake_path(REPLACE_FILENAME host_programs lib OUTPUT_VARIABLE host_libraries)
set(bridge "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/weft-compile.exe")
add_custom_command(OUTPUT "${bridge}" DEPENDS main.c relay.h
  COMMAND "${WEFT_WINEGCC}" -m64 -Wall -Wextra "-DWEFT_HOST_COMPILER=\"${WEFT_HOST_COMPILER}\""
          "${CMAKE_CURRENT_SOURCE_DIR}/main.c" "-L${host_libraries}" "-Wl,-rpath,${host_libraries}" -lweft_wine_relay
          -o bridge.exe
  COMMAND "${CMAKE_COMMAND}" -E rename bridge.exe.so "${bridge}"
  VERBATIM)
add_custom_target(weft-compile ALL DEPENDS "${bridge}")
