# Settings for all of Weft's targets: the language standard, warnings, output folders and layering.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")

# The pointer size is checked because a 32-bit system on a 64-bit kernel, common on Raspberry Pis, reports aarch64.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(arm|aarch64)" AND CMAKE_SIZEOF_VOID_P EQUAL 4)
  set(WEFT_PROCESSOR armv7)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "^(arm|ARM64|aarch64)")
  set(WEFT_PROCESSOR aarch64)
elseif(CMAKE_SYSTEM_PROCESSOR STREQUAL riscv64)
  set(WEFT_PROCESSOR riscv64)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86|X86|x86_64|amd64|AMD64|i[3-6]86)$")
  set(WEFT_PROCESSOR x86)
else()
  message(FATAL_ERROR "Weft has no support for the processor '${CMAKE_SYSTEM_PROCESSOR}'. "
                      "It builds for x86, x86-64, ARMv7, AArch64 and 64-bit RISC-V")
endif()

add_compile_options(-Wall -Wextra -Wno-missing-field-initializers -ffunction-sections -fdata-sections)
if(UNIX AND CMAKE_SIZEOF_VOID_P EQUAL 4)
  add_compile_definitions(_FILE_OFFSET_BITS=64) # Otherwise stat fails on file systems with large inode numbers.
endif()
if(WEFT_WARNINGS_AS_ERRORS)
  add_compile_options(-Werror)
endif()

if(WEFT_SANITIZERS)
  add_compile_options(-fsanitize=${WEFT_SANITIZERS} -fno-sanitize-recover=all -fno-omit-frame-pointer -gline-tables-only)
  add_link_options(-fsanitize=${WEFT_SANITIZERS})
endif()

if(WIN32)
  add_link_options(-static) # Avoids MinGW's DLLs.
  add_compile_definitions(__USE_MINGW_ANSI_STDIO=1) # The UCRT's printf formats some numbers differently from C's.
endif()
if(WIN32 AND "stdc++" IN_LIST CMAKE_CXX_IMPLICIT_LINK_LIBRARIES)
  add_link_options(-pthread)
endif()
if(WIN32 AND CMAKE_SIZEOF_VOID_P EQUAL 4)
  # x87 arithmetic has excess precision, so the driver would round colours differently from a kernel.
  add_compile_options(-msse2 -mfpmath=sse)
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    # Win32 callers align the stack to only 4 bytes. Clang allows for that, but GCC assumes 16.
    add_compile_options(-mincoming-stack-boundary=2)
  else()
    include(WeftClangOnWin32)
  endif()
endif()

# Makes the headers in ARGN, which are relative to `source`, appear in `folder`, as files that include them.
function(weft_forward_headers source folder)
  foreach(header IN LISTS ARGN)
    file(CONFIGURE OUTPUT "${folder}/${header}" CONTENT "#include \"${source}/${header}\"\n")
  endforeach()
endfunction()

# Makes the current folder's headers appear in `folder`. On Windows, most users may not make symbolic links.
function(weft_mirror_headers folder)
  file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}" "${folder}" SYMBOLIC RESULT failure)
  if(failure)
    file(GLOB_RECURSE headers RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" CONFIGURE_DEPENDS *.h *.def)
    weft_forward_headers("${CMAKE_CURRENT_SOURCE_DIR}" "${folder}" ${headers})
  endif()
endfunction()

# weft_library(NAME [OBJECTS] SOURCES file... [USES target...])
#
# Makes the current folder the static library weft_NAME. Its headers are included as "NAME/file.h", and
# only by targets that use it, so a dependency that points the wrong way fails to compile. With OBJECTS,
# all of it is linked, whether or not anything refers to it. Without SOURCES, it is only headers.
function(weft_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg OBJECTS "" "SOURCES;USES")
  set(headers "${PROJECT_BINARY_DIR}/headers/${name}")
  file(MAKE_DIRECTORY "${headers}")
  weft_mirror_headers("${headers}/${name}")
  set(scope PUBLIC)
  if(NOT arg_SOURCES)
    add_library(weft_${name} INTERFACE)
    set(scope INTERFACE)
  elseif(arg_OBJECTS)
    add_library(weft_${name} OBJECT ${arg_SOURCES})
  else()
    add_library(weft_${name} STATIC ${arg_SOURCES})
  endif()
  target_include_directories(weft_${name} ${scope} "${headers}")
  target_link_libraries(weft_${name} ${scope} ${arg_USES})
endfunction()
