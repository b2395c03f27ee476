# The target `sdk` assembles a relocatable folder with everything needed to build and run an OpenCL program.

include(CMakePackageConfigHelpers)

set(WEFT_SDK "${PROJECT_BINARY_DIR}/sdk")
file(MAKE_DIRECTORY "${WEFT_SDK}/bin")
file(GLOB headers "${WEFT_OPENCL_HEADERS}/CL/*.h" "${WEFT_OPENCL_HEADERS}/CL/*.hpp")
foreach(header IN LISTS headers)
  cmake_path(GET header FILENAME name)
  configure_file("${header}" "${WEFT_SDK}/include/CL/${name}" COPYONLY)
endforeach()
configure_file(cmake/sdk/OpenCL.pc "${WEFT_SDK}/lib/pkgconfig/OpenCL.pc" COPYONLY)
configure_file(cmake/sdk/OpenCLConfig.cmake "${WEFT_SDK}/lib/cmake/OpenCL/OpenCLConfig.cmake" COPYONLY)
write_basic_package_version_file("${WEFT_SDK}/lib/cmake/OpenCL/OpenCLConfigVersion.cmake"
                                 VERSION 3.0 COMPATIBILITY AnyNewerVersion)

set(compiler "bin/weft-compile${CMAKE_EXECUTABLE_SUFFIX}")
add_custom_command(OUTPUT "${WEFT_SDK}/${compiler}" DEPENDS weft-compile "${PROJECT_BINARY_DIR}/${compiler}"
  COMMAND "${CMAKE_COMMAND}" -E create_hardlink "${PROJECT_BINARY_DIR}/${compiler}" "${WEFT_SDK}/${compiler}" VERBATIM)
set(parts "${WEFT_SDK}/${compiler}")

if(WIN32)
  # GNU ld and MSVC's linker need import libraries in different formats.
  find_program(WEFT_LLVM_DLLTOOL llvm-dlltool HINTS "${WEFT_LLVM_PROGRAMS}" REQUIRED)
  if(WEFT_PROCESSOR STREQUAL aarch64) # Its MinGW toolchains link with LLD, which reads MSVC's format.
    set(WEFT_DLLTOOL_MACHINE arm64)
    set(WEFT_GNU_DLLTOOL "${WEFT_LLVM_DLLTOOL}")
  else()
    set(WEFT_DLLTOOL_MACHINE "$<IF:$<EQUAL:${CMAKE_SIZEOF_VOID_P},4>,i386,i386:x86-64>")
    find_program(WEFT_GNU_DLLTOOL NAMES ${CMAKE_C_COMPILER_TARGET}-dlltool dlltool REQUIRED)
  endif()
  set(definitions "${PROJECT_BINARY_DIR}/exports/OpenCL.def")
  set(libraries bin/OpenCL.dll lib/OpenCL.def lib/libOpenCL.dll.a lib/OpenCL.lib)
  list(TRANSFORM libraries PREPEND "${WEFT_SDK}/")
  add_custom_command(OUTPUT ${libraries} DEPENDS weft_drop_in "${definitions}" WORKING_DIRECTORY "${WEFT_SDK}"
    COMMAND "${CMAKE_COMMAND}" -E copy "$<TARGET_FILE:weft_drop_in>" bin/OpenCL.dll
    COMMAND "${CMAKE_COMMAND}" -E copy "${definitions}" lib/OpenCL.def
    COMMAND "${WEFT_GNU_DLLTOOL}" -m ${WEFT_DLLTOOL_MACHINE} -k -d lib/OpenCL.def -l lib/libOpenCL.dll.a
    COMMAND "${WEFT_LLVM_DLLTOOL}" -m ${WEFT_DLLTOOL_MACHINE} -k -d lib/OpenCL.def -l lib/OpenCL.lib VERBATIM)
  list(APPEND parts ${libraries})
  set(default_folder .)
else()
  set_target_properties(weft_drop_in PROPERTIES SOVERSION 1 LIBRARY_OUTPUT_DIRECTORY "${WEFT_SDK}/lib")
  # In the prefix's lib folder, the drop-in library would hide the system's loader, and with it every other platform.
  set(default_folder "${CMAKE_INSTALL_LIBDIR}/weft/sdk")
endif()
add_custom_target(sdk ALL DEPENDS weft_drop_in ${parts})

# The tests and the examples link OpenCL::OpenCL. On Linux that is the system's loader, if it has one. Windows may have
# no loader, so there it is the drop-in library, which is also in bin/ beside the programs.
if(WIN32)
  include("${WEFT_SDK}/lib/cmake/OpenCL/OpenCLConfig.cmake")
  add_dependencies(OpenCL::OpenCL sdk)
else()
  find_package(OpenCL MODULE)
  if(NOT OpenCL_FOUND)
    add_library(OpenCL::OpenCL INTERFACE IMPORTED)
    target_link_libraries(OpenCL::OpenCL INTERFACE weft_drop_in)
    target_include_directories(OpenCL::OpenCL INTERFACE "${WEFT_SDK}/include")
  endif()
endif()

set(WEFT_SDK_FOLDER "${default_folder}" CACHE STRING "Where in the prefix the SDK is installed")
install(DIRECTORY "${WEFT_SDK}/" DESTINATION "${WEFT_SDK_FOLDER}" USE_SOURCE_PERMISSIONS PATTERN weft-compile EXCLUDE)
# On Linux, the installed SDK has a symbolic link to the compiler instead of a second copy.
file(RELATIVE_PATH sdk_to_programs "/prefix/${WEFT_SDK_FOLDER}/bin" "/prefix/${CMAKE_INSTALL_BINDIR}")
if(sdk_to_programs AND NOT WIN32)
  file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/install")
  file(CREATE_LINK "${sdk_to_programs}/weft-compile" "${PROJECT_BINARY_DIR}/install/weft-compile" SYMBOLIC)
  install(FILES "${PROJECT_BINARY_DIR}/install/weft-compile" DESTINATION "${WEFT_SDK_FOLDER}/bin")
endif()
