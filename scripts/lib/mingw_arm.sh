# shellcheck shell=bash disable=SC2154 # require_libraries sets $root.
# The recipes for a MinGW-w64 toolchain for Windows on ARM, which neither Debian nor conda-forge packages: the UCRT's
# import libraries and start-up code, and LLVM's run-time libraries. libraries.sh sources this file.

mingw_arm_triple=aarch64-w64-mingw32

build_mingw-w64() {
  local source options=("--host=$mingw_arm_triple" "--prefix=$root/$mingw_arm_triple" --with-default-msvcrt=ucrt)
  source=$(release=$(on_debian_12 trixie) source_of mingw-w64)
  "$source/mingw-w64-headers/configure" "${options[@]}"
  make install
  mkdir libraries && cd libraries || return
  "$source/mingw-w64-crt/configure" "${options[@]}" --disable-{lib32,lib64,dependency-tracking} \
    --enable-libarm64 "CC=clang-22 --target=$mingw_arm_triple --sysroot=$root" CFLAGS='-O1 -w' \
    {AR=llvm-ar,RANLIB=llvm-ranlib,DLLTOOL=llvm-dlltool}-22
  make -j "$(job_count)" install
}

# The built-ins and the unwinder get the names of GCC's libraries, which Clang links by default.
build_llvm-runtimes() {
  local source prefix=$root/$mingw_arm_triple
  local options=("-DCMAKE_INSTALL_PREFIX=$prefix" -DCMAKE_TRY_COMPILE_TARGET_TYPE=STATIC_LIBRARY
    "-DCMAKE_ASM_COMPILER_TARGET=$mingw_arm_triple" -DCMAKE_CXX_FLAGS_RELEASE='-O1 -w')
  source=$(release=trixie-backports source_of llvm-toolchain-21)
  mkdir builtins runtimes
  (cd builtins && goal=all build_with_cmake "$source/compiler-rt/lib/builtins" "${options[@]}" -DCOMPILER_RT_DEFAULT_TARGET_ONLY=ON)
  cp builtins/lib/windows/libclang_rt.builtins-aarch64.a "$prefix/lib/libgcc.a"
  (cd runtimes && build_with_cmake "$source/runtimes" "${options[@]}" '-DLLVM_ENABLE_RUNTIMES=libunwind;libcxxabi;libcxx' \
    -D{LIBUNWIND,LIBCXXABI,LIBCXX}_ENABLE_SHARED=OFF -DLIBCXX_ENABLE_STATIC_ABI_LIBRARY=ON -D{LLVM,LIBCXX}_INCLUDE_TESTS=OFF \
    -DLIBCXX_INCLUDE_BENCHMARKS=OFF)
  mv "$prefix/lib/libunwind.a" "$prefix/lib/libgcc_eh.a"
  ln -sf libgcc_eh.a "$prefix/lib/libgcc_s.a"
}
