# Builds the built-in library: every .cl file below this folder, as one archive of SPIR bitcode for each address width.
#
# A source with lines such as
#
#     // For each TYPE in: float double
#     // For each WIDTH in: 1 2 3 4 8 16
#
# is compiled once for each combination, with those macros defined. Each compilation is one member of the archive, and
# the compiler links only the members that a kernel calls into.

# By default, one weft-compile serves both 32-bit and 64-bit drivers.
set(WEFT_ADDRESS_BITS "32;64" CACHE STRING "The devices' address widths: a list of 32 and 64")

set(triple_32 spir-unknown-unknown)
set(triple_64 spir64-unknown-unknown)
# ccache refuses to cache OpenCL C, so Clang's driver is told that the language is C, and only its front end gets
# -cl-std.
set(language -x c -Xclang -cl-std=CL3.0 -Xclang -finclude-default-header -Xclang -fdeclare-opencl-builtins
             -Xclang -cl-fp32-correctly-rounded-divide-sqrt)
set(flags ${language} -emit-llvm -O2 -fno-vectorize -fno-slp-vectorize -fomit-frame-pointer -fno-ident
          -ffp-contract=off -fno-math-errno -fno-strict-aliasing -Wall -Wextra
          -Wno-unused-function -Wno-c23-extensions
          "-I${CMAKE_CURRENT_SOURCE_DIR}/include" "-I$<TARGET_PROPERTY:weft_abi,INTERFACE_INCLUDE_DIRECTORIES>")
# Clang warns that SPIR may not support some of the atomic operations, but emits the instructions anyway.
list(APPEND flags -Wno-atomic-alignment)
if(WEFT_WARNINGS_AS_ERRORS)
  list(APPEND flags -Werror)
endif()

# Sets `result` to the combinations that `source` asks for, each written like "/TYPE=float/WIDTH=4".
function(list_variants source result)
  set(pattern "^// For each ([A-Z_]+) in: (.+)$")
  file(STRINGS "${source}" lines REGEX "${pattern}")
  set(variants "/")
  foreach(line IN LISTS lines)
    string(REGEX MATCH "${pattern}" line "${line}")
    set(macro "${CMAKE_MATCH_1}")
    separate_arguments(values UNIX_COMMAND "${CMAKE_MATCH_2}")
    set(longer "")
    foreach(variant IN LISTS variants)
      foreach(value IN LISTS values)
        list(APPEND longer "${variant}${macro}=${value}/")
      endforeach()
    endforeach()
    set(variants ${longer})
  endforeach()
  set(${result} ${variants} PARENT_SCOPE)
endfunction()

# Compiles one variant of `source`, and appends its bitcode file to the caller's `members`.
function(add_member bits source variant)
  string(REGEX MATCHALL "[^/]+" definitions "${variant}")
  list(TRANSFORM definitions PREPEND -D)
  string(REGEX REPLACE "\\.cl$" "${variant}" name "${source}")
  string(REGEX REPLACE "/([A-Z_]+=)?" "." name "${name}")
  set(member "${CMAKE_CURRENT_BINARY_DIR}/${bits}/${name}bc")
  add_custom_command(
    OUTPUT "${member}"
    COMMAND ${CMAKE_C_COMPILER_LAUNCHER} "${WEFT_CLANG}" --target=${triple_${bits}} ${flags} ${definitions}
            -MD -MF "${member}.d" -c "${CMAKE_CURRENT_SOURCE_DIR}/${source}" -o "${member}"
    DEPENDS "${source}"
    DEPFILE "${member}.d"
    WORKING_DIRECTORY "${PROJECT_BINARY_DIR}"
    COMMENT "Building built-ins ${bits}/${name}bc"
    VERBATIM)
  set(members ${members} "${member}" PARENT_SCOPE)
endfunction()

file(GLOB_RECURSE sources RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" CONFIGURE_DEPENDS *.cl)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${sources})

set(archives "")
foreach(bits IN LISTS WEFT_ADDRESS_BITS)
  file(MAKE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/${bits}")
  set(members "")
  foreach(source IN LISTS sources)
    list_variants("${source}" variants)
    foreach(variant IN LISTS variants)
      add_member(${bits} "${source}" "${variant}")
    endforeach()
  endforeach()

  set(archive "${CMAKE_CURRENT_BINARY_DIR}/builtins-${bits}.a")
  list(JOIN members "\"\n\"" member_lines)
  file(CONFIGURE OUTPUT "${archive}.members" CONTENT "\"${member_lines}\"\n")
  add_custom_command(
    OUTPUT "${archive}"
    COMMAND "${CMAKE_COMMAND}" -E rm -f "${archive}"
    COMMAND "${WEFT_LLVM_AR}" --format=gnu qcs "${archive}" "@${archive}.members"
    DEPENDS ${members} "${archive}.members"
    VERBATIM)
  list(APPEND archives "${archive}")
endforeach()
add_custom_target(weft_builtins ALL DEPENDS ${archives})
