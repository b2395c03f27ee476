# Generates the linkers' export files (.def files and version scripts) from the list of entry points.

set(WEFT_ENTRY_POINTS "${PROJECT_SOURCE_DIR}/lib/opencl/entry_points.def")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${WEFT_ENTRY_POINTS}")

# Sets `names` to the entry points whose version and export kind, joined as in "1.2 api", match `pattern`. Also sets
# NAME_version and NAME_bytes (the size of the arguments on Win32) for each.
macro(weft_read_entry_points pattern)
  set(names)
  file(STRINGS "${WEFT_ENTRY_POINTS}" lines REGEX "^ENTRY_POINT")
  foreach(line IN LISTS lines)
    if(NOT line MATCHES "^ENTRY_POINT[(](cl[A-Za-z0-9]+), *([0-9.]+), *([0-9]+), *(api|api_and_icd|icd|extension)[)]")
      message(FATAL_ERROR "${WEFT_ENTRY_POINTS}: cannot parse the line ${line}")
    endif()
    set(name ${CMAKE_MATCH_1})
    set(${name}_version ${CMAKE_MATCH_2})
    set(${name}_bytes ${CMAKE_MATCH_3})
    if("${CMAKE_MATCH_2} ${CMAKE_MATCH_4}" MATCHES "${pattern}")
      list(APPEND names ${name})
    endif()
  endforeach()
endmacro()

# Writes a module-definition file. On Win32 the names have the stdcall suffix @N, which `--kill-at` strips from the
# DLL's exports.
function(weft_write_definitions file library pattern)
  weft_read_entry_points("${pattern}")
  set(text "LIBRARY ${library}\nEXPORTS\n")
  foreach(name IN LISTS names)
    if(CMAKE_SIZEOF_VOID_P EQUAL 4)
      string(APPEND name "@${${name}_bytes}")
    endif()
    string(APPEND text "  ${name}\n")
  endforeach()
  file(GENERATE OUTPUT "${file}" CONTENT "${text}")
endfunction()

# Writes a version script whose symbols have no versions.
function(weft_write_export_map file pattern)
  weft_read_entry_points("${pattern}")
  list(JOIN names ";\n    " text)
  file(GENERATE OUTPUT "${file}" CONTENT "{\n  global:\n    ${text};\n  local:\n    *;\n};\n")
endfunction()

# Writes a version script with the ICD loaders' symbol versions (OPENCL_1.0 and so on). Each inherits from the previous
# one.
function(weft_write_versioned_map file pattern)
  weft_read_entry_points("${pattern}")
  set(versions)
  foreach(name IN LISTS names)
    list(APPEND versions ${${name}_version})
    string(APPEND members_${${name}_version} "    ${name};\n")
  endforeach()
  list(REMOVE_DUPLICATES versions)
  list(SORT versions COMPARE NATURAL)
  set(text "")
  set(ending "  local:\n    *;\n};")
  foreach(version IN LISTS versions)
    string(APPEND text "OPENCL_${version} {\n  global:\n${members_${version}}${ending}\n")
    set(ending "} OPENCL_${version};")
  endforeach()
  file(GENERATE OUTPUT "${file}" CONTENT "${text}")
endfunction()
