# Builds the examples in each way to link on Windows, using only the SDK and the commands that a user would type. On x86,
# none uses the compiler that builds Weft.

if(WEFT_PROCESSOR STREQUAL aarch64) # MinGW's compiler for ARM is Clang.
  set(processor aarch64)
  set(WEFT_MINGW_GCC "${WEFT_CLANG}" --target=aarch64-w64-mingw32 "--sysroot=${CMAKE_SYSROOT}" -fuse-ld=lld)
  set(WEFT_MINGW_GXX ${WEFT_MINGW_GCC} --driver-mode=g++ -stdlib=libc++)
else()
  set(processor "$<IF:$<EQUAL:${CMAKE_SIZEOF_VOID_P},4>,i686,x86_64>")
  find_program(WEFT_MINGW_GCC NAMES ${CMAKE_C_COMPILER_TARGET}-gcc gcc REQUIRED)
  find_program(WEFT_MINGW_GXX NAMES ${CMAKE_C_COMPILER_TARGET}-g++ g++ REQUIRED)
endif()
find_program(WEFT_LLD_LINK NAMES lld-link-22 lld-link HINTS "${WEFT_LLVM_PROGRAMS}" REQUIRED)

set(here "${CMAKE_CURRENT_SOURCE_DIR}")
set(bin "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
file(GLOB headers *.h c_wrapper/*.h msvc/no_crt/*.h)

# example(NAME FILE DEPENDS input... COMMAND word... [COMMAND word...]...) makes bin/FILE, as the target NAME.
function(example name file)
  add_custom_command(OUTPUT "${bin}/${file}" DEPENDS "${WEFT_SDK}/lib/OpenCL.def" ${headers} ${ARGN} VERBATIM)
  add_custom_target(${name} ALL DEPENDS "${bin}/${file}")
  add_dependencies(${name} sdk)
endfunction()

# MinGW. On Win32 a program refers to names that end in @N, which the import library has but the DLL does not.

set(gcc ${WEFT_MINGW_GCC} "-I${WEFT_SDK}/include")
example(mingw_import_library mingw_import_library.exe DEPENDS vector_add.c
  COMMAND ${gcc} "${here}/vector_add.c" "-L${WEFT_SDK}/lib" -lOpenCL -o "${bin}/mingw_import_library.exe")
example(mingw_straight_to_dll mingw_straight_to_dll.exe DEPENDS vector_add.c
  COMMAND ${gcc} "${here}/vector_add.c" "${WEFT_SDK}/bin/OpenCL.dll" -Wl,--enable-stdcall-fixup
          -o "${bin}/mingw_straight_to_dll.exe")

# MSVC's ABI, with Clang and LLD standing in for cl and link.

set(cl "${WEFT_CLANG}" --target=${processor}-pc-windows-msvc -c -ffreestanding
       "-I${here}/msvc/no_crt" "-I${WEFT_SDK}/include")
set(link "${WEFT_LLD_LINK}" -nodefaultlib -entry:start -subsystem:console start.obj ucrtbase.lib)
set(import "${WEFT_LLVM_DLLTOOL}" -m ${WEFT_DLLTOOL_MACHINE})
add_custom_command(OUTPUT start.obj ucrtbase.lib DEPENDS msvc/no_crt/start.c msvc/no_crt/ucrtbase.def ${headers}
  COMMAND ${cl} "${here}/msvc/no_crt/start.c" -o start.obj
  COMMAND ${import} -d "${here}/msvc/no_crt/ucrtbase.def" -l ucrtbase.lib VERBATIM)

example(msvc_client msvc_client.exe DEPENDS msvc/msvc_client.c start.obj
  COMMAND ${cl} "${here}/msvc/msvc_client.c" -o msvc_client.obj
  COMMAND ${link} msvc_client.obj "${WEFT_SDK}/lib/OpenCL.lib" "-out:${bin}/msvc_client.exe")

# A DLL built by MinGW, called from a program built for MSVC's ABI.

example(formula formula.dll DEPENDS c_wrapper/formula.cpp BYPRODUCTS formula.lib
  COMMAND ${WEFT_MINGW_GXX} -shared -static "-I${WEFT_SDK}/include" "${here}/c_wrapper/formula.cpp"
          "${WEFT_SDK}/lib/libOpenCL.dll.a" -Wl,--output-def,formula.def -o "${bin}/formula.dll"
  COMMAND ${import} -d formula.def -D formula.dll -l formula.lib)
example(formula_client formula_client.exe DEPENDS c_wrapper/formula_client.c start.obj "${bin}/formula.dll"
  COMMAND ${cl} "${here}/c_wrapper/formula_client.c" -o formula_client.obj
  COMMAND ${link} formula_client.obj formula.lib "-out:${bin}/formula_client.exe")
