# shellcheck shell=bash
# Builds static libraries from Debian's source packages into a sysroot. Source this from the repository's root.
# These kinds of target need them:
#   win*          Debian has no MinGW builds of these libraries
#   CPU/package   a Linux package, whose driver links private copies, so that they cannot clash with an application's
#   riscv64/tests LLD cannot link the exception tables of Debian's GoogleTest for RISC-V
#   tsan          a native build, since ThreadSanitizer must instrument all code that synchronises threads
source scripts/lib/mingw_arm.sh
source scripts/lib/targets.sh

# Each library NAME has a function build_NAME below.
# shellcheck disable=SC2034 # The scripts that source this file use these.
{
  driver_libraries=(onetbb hwloc)
  windows_libraries=(headers "${driver_libraries[@]}")
  mingw_arm_libraries=(mingw-w64 llvm-runtimes)
  test_libraries=(googletest)
  reference_test_libraries=(fmtlib gmp mpfr4) # For WEFT_REFERENCE_TESTS.
  shipped_documents=(README.md CHANGELOG.md docs examples)
}
export WEFT_WINDOWS_LLVM=${XDG_CACHE_HOME:-$HOME/.cache}/weft-llvm-windows

# build_with_cmake and build_with_autoconf configure a library for $target and the prefix $root, in the current, empty
# folder. Their arguments are the source folder and further options. build_with_cmake also builds and installs it.
build_with_cmake() {
  local machine=(--toolchain "$repository/cmake/targets/${target%/*}.cmake")
  [[ $target != tsan ]] || machine=(-DCMAKE_CXX_FLAGS=-fsanitize=thread)
  [[ $target == win* ]] || machine+=(-DCMAKE_POSITION_INDEPENDENT_CODE=ON -DCMAKE_INSTALL_LIBDIR=lib)
  LDFLAGS=-fuse-ld=lld cmake -G Ninja -S "$1" -B . "${machine[@]}" "-DCMAKE_INSTALL_PREFIX=$root" \
    -DCMAKE_BUILD_TYPE=Release -DBUILD_SHARED_LIBS=OFF -DCMAKE_C_COMPILER=clang-22 -DCMAKE_CXX_COMPILER=clang++-22 \
    -DCMAKE_CXX_COMPILER_LAUNCHER=ccache "${@:2}"
  cmake_build . "${goal:-install}"
}

build_with_autoconf() {
  local triple machine
  triple=$(cd "$repository" && target_setting "${target%/*}" triple)
  machine=("--host=$triple")
  [[ $target != */package ]] || machine+=(--with-pic --disable-libudev)
  local clang="--target=$triple --sysroot=${root%/package}"
  [[ $target == win?? ]] || machine+=("CC=clang-22 $clang" LDFLAGS=-fuse-ld=lld {AR=llvm-ar,NM=llvm-nm,RANLIB=llvm-ranlib}-22)
  [[ $target != winarm64 ]] || machine+=("CXX=clang++-22 $clang -stdlib=libc++" CPPFLAGS=-Wno-incompatible-pointer-types)
  "$1/configure" "${machine[@]}" "--prefix=$root" --disable-shared --disable-dependency-tracking "${@:2}"
}

# Header-only libraries are the same on every system, so the host's are copied.
build_headers() {
  mkdir -p "$root/include" "$root/share/cmake"
  cp -r /usr/include/{CL,CLI,nlohmann,spirv,spirv-tools,stb,xxhash.h} "$root/include"
  cp -r /usr/share/cmake/{CLI11,nlohmann_json} "$root/share/cmake"
  # The OpenCL and oneTBB headers include intrin.h for SSE2. MinGW's takes a second to parse, and clashes with Clang's.
  [[ $target == winarm64 ]] || echo '#include <emmintrin.h>' >"$root/include/intrin.h"
}

build_onetbb() {
  local flags=(
    -O2 -DNDEBUG -U__TBB_USE_ITT_NOTIFY
    -D__CPUID_H                            # Clang's cpuid.h and MinGW's intrin.h both define __cpuidex.
    -D__TBB_detail__export_H -DTBB_EXPORT= # Keeps oneTBB's functions out of the driver's exports.
    -U__TBB_SOURCE_DIRECTLY_INCLUDED       # Keeps oneTBB's DllMain, which frees its per-thread data.
  )
  [[ $target == win* ]] || flags=(-O2 -DNDEBUG -U__TBB_USE_ITT_NOTIFY)
  build_with_cmake "$(source_of onetbb)" "-DCMAKE_CXX_FLAGS_RELEASE=${flags[*]}" -DTBB_TEST=OFF -DTBB_STRICT=OFF \
    -DTBBMALLOC_BUILD=OFF -DTBB_ENABLE_IPO=OFF -DTBB_DISABLE_HWLOC_AUTOMATIC_SEARCH=ON
}

build_hwloc() {
  build_with_autoconf "$(source_of hwloc)" --enable-static --disable-io --disable-libxml2 --disable-cairo \
    PKG_CONFIG=false CFLAGS=-O1
  make -j "$(job_count)" install SUBDIRS= && make -C include install && make -j "$(job_count)" -C hwloc install
}

build_spirv-tools() {
  goal=SPIRV-Tools-static build_with_cmake "$(source_of spirv-tools)" -DCMAKE_CXX_FLAGS_RELEASE=-O1 \
    -DSPIRV_SKIP_EXECUTABLES=ON -DSPIRV_WERROR=OFF "-DSPIRV-Headers_SOURCE_DIR=$root"
  mkdir -p "$root/lib" && cp source/libSPIRV-Tools.a "$root/lib"
}

build_googletest() { build_with_cmake /usr/src/googletest -DCMAKE_CXX_FLAGS_RELEASE=-O0; }

build_fmtlib() { build_with_cmake "$(source_of fmtlib)" -DFMT_TEST=OFF -DFMT_DOC=OFF; }

# Debian's source package omits the manual, which the makefiles still refer to.
build_gmp() {
  cp -a "$(source_of gmp)" sources
  mkdir -p sources/doc && echo 'all install:' >sources/doc/Makefile.in
  build_with_autoconf sources --enable-cxx --disable-assembly CC_FOR_BUILD=cc CFLAGS=-O1
  make -j "$(job_count)" install
}

build_mpfr4() {
  build_with_autoconf "$(source_of mpfr4)" "--with-gmp=$root" --disable-thread-safe CFLAGS=-O1
  make -j "$(job_count)" install SUBDIRS=src
}

# Lets Intel's Vulkan driver compile shaders without a GPU. Debian packages such a library only for other GPUs.
build_intel-drm-shim() {
  local shim=src/intel/tools/libintel_noop_drm_shim.so
  PATH=/usr/bin:$PATH PYTHONPATH=$root/usr/lib/python3/dist-packages "$root/usr/bin/meson" setup . \
    "$(release=$(on_debian_12 trixie) source_of mesa)" --buildtype=plain --auto-features=disabled \
    -Dtools=drm-shim,intel -Dgallium-drivers= -Dvulkan-drivers= -Dplatforms= -Dopengl=false -Dglx=disabled \
    -Dexpat=enabled -Dzlib=enabled
  PYTHONPATH=$root/usr/lib/python3/dist-packages ninja -j "$(job_count)" $shim
  cp $shim "$root"
}

# Fetches an MSVC-built Python, to run the ctypes example. Debian has none, so it comes from conda-forge.
build_python() {
  command -v micromamba >/dev/null || { echo "The tests for win64 need micromamba on the PATH" >&2 && return 1; }
  CONDA_OVERRIDE_WIN=10 micromamba create -y -q -p "$root/python" --platform win-64 --no-pyc -c conda-forge python=3.12
}

# Fetches a Debian source package if necessary, and prints its folder.
source_of() {
  require_source "$1" "$WEFT_SYSROOTS/sources/$1" && echo "$WEFT_SYSROOTS/sources/$1"
}

# Builds each library that is missing from the target's sysroot, or whose build_NAME function has changed.
# Usage: require_libraries TARGET LIBRARY...
require_libraries() (
  local target=$1 root=$WEFT_SYSROOTS/$1 repository=$PWD library recipe
  mkdir -p "$root/built"
  for library in "${@:2}"; do
    recipe=$(declare -f "build_$library")
    exec {lock}>>"$root/built/$library" && flock "$lock"
    [[ $(<"$root/built/$library") == "$recipe" ]] && continue

    echo "Building $library for $target. The log is $root/$library.log" >&2
    rm -rf "$root/$library.build" && mkdir "$root/$library.build"
    (cd "$root/$library.build" && "build_$library") &>"$root/$library.log"
    rm -rf "$root/$library".{build,log}
    echo "$recipe" >"$root/built/$library"
  done
)

# Copies the licences of Weft and of all the code linked into it.
# Usage: copy_licences FOLDER LLVM_LICENCE_FILE
copy_licences() {
  local package
  mkdir -p "$1"
  cp LICENSE "$1/Weft.txt"
  cp "$2" "$1/LLVM.txt"
  cp "$(source_of onetbb)/LICENSE.txt" "$1/oneTBB.txt"
  cp "$(source_of hwloc)/COPYING" "$1/hwloc.txt"
  for package in $(packages_of shipped) "$(libstdcxx_package)"; do
    cp -L "/usr/share/doc/$package/copyright" "$1/${package%-dev}.txt"
  done
  for package in $(packages_of vulkan-headers-unpacked); do
    cp -L "$WEFT_SYSROOTS/vulkan-headers-unpacked/usr/share/doc/$package/copyright" "$1/${package%-dev}.txt"
  done
  cp /usr/share/common-licenses/{Apache-2.0,GPL-3,LGPL-2.1} "$1" # Debian's notices refer to these.
}
