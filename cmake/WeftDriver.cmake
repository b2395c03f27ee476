# The driver, which is the entry points and the devices, linked twice: weft_driver is the ICD that loaders open, and
# weft_drop_in takes the place of a loader.

include(WeftEntryPoints)

# weft_driver_library(TARGET NAME PATTERN [VERSIONED])
#
# Links the driver as the library NAME. It exports the entry points that PATTERN selects, and on Linux, if VERSIONED,
# with the loaders' symbol versions.
function(weft_driver_library target name pattern)
  cmake_parse_arguments(PARSE_ARGV 3 arg VERSIONED "" "")
  if(WIN32)
    set(exports "${PROJECT_BINARY_DIR}/exports/${name}.def")
    weft_write_definitions("${exports}" ${name}.dll "${pattern}")
  elseif(arg_VERSIONED)
    set(exports "${PROJECT_BINARY_DIR}/exports/${name}.map")
    weft_write_versioned_map("${exports}" "${pattern}")
  else()
    set(exports "${PROJECT_BINARY_DIR}/exports/${name}.map")
    weft_write_export_map("${exports}" "${pattern}")
  endif()

  add_library(${target} SHARED)
  set_target_properties(${target} PROPERTIES OUTPUT_NAME ${name} LINK_DEPENDS "${exports}")
  get_property(devices GLOBAL PROPERTY WEFT_DEVICES)
  target_link_libraries(${target} PRIVATE weft_opencl ${devices})
  target_link_options(${target} PRIVATE LINKER:--gc-sections)
  if(WIN32)
    set_target_properties(${target} PROPERTIES PREFIX "")
    target_sources(${target} PRIVATE "${PROJECT_SOURCE_DIR}/lib/support/windows/dll_entry.cpp")
    target_link_options(${target} PRIVATE "${exports}" LINKER:--entry=_weft_enter_dll
      LINKER:--kill-at     # Loaders and GetProcAddress ask for names without @N.
      -static)             # Applications have none of MinGW's DLLs, or other versions of them.
  else()
    target_link_options(${target} PRIVATE "LINKER:--version-script=${exports}"
      LINKER:-Bsymbolic    # The loader exports the same names.
      LINKER:-z,nodelete)  # Threads may still be in its code when the loader closes it.
    # The application may have an older C++ library. But a sanitizer's functions are the application's.
    if(NOT WEFT_SANITIZERS)
      target_link_options(${target} PRIVATE -static-libstdc++ LINKER:--no-undefined)
    endif()
  endif()
endfunction()

weft_driver_library(weft_driver weft "icd")
if(WIN32)
  weft_driver_library(weft_drop_in OpenCL "api")
else()
  weft_driver_library(weft_drop_in OpenCL "api|extension" VERSIONED)
endif()

if(WIN32)
  install(TARGETS weft_driver RUNTIME) # `weft install` registers it.
  return()
endif()

file(GENERATE OUTPUT "${PROJECT_BINARY_DIR}/vendors/weft.icd" CONTENT "$<TARGET_FILE:weft_driver>\n")

set(WEFT_ICD_FOLDER "/etc/OpenCL/vendors" CACHE STRING "Where installing registers the driver, absolute or in the prefix")
install(TARGETS weft_driver)
# The prefix can still change at this point, with `cmake --install --prefix`.
install(CODE "
  cmake_path(ABSOLUTE_PATH CMAKE_INSTALL_PREFIX OUTPUT_VARIABLE prefix)
  cmake_path(APPEND prefix \"${CMAKE_INSTALL_LIBDIR}\" \"$<TARGET_FILE_NAME:weft_driver>\" OUTPUT_VARIABLE library)
  cmake_path(APPEND prefix \"${WEFT_ICD_FOLDER}\" OUTPUT_VARIABLE folder)
  file(WRITE \"${PROJECT_BINARY_DIR}/install/weft.icd\" \"\${library}\\n\")
  file(INSTALL \"${PROJECT_BINARY_DIR}/install/weft.icd\" DESTINATION \"\${folder}\")")
