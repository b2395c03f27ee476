# shellcheck shell=bash
# The cross-compilation targets and their sysroots. Source this from the repository's root.
source scripts/lib/cmake.sh
source scripts/lib/packages.sh

# Each target has a preset in CMakePresets.json and a toolchain file in cmake/targets, except llvm19, which is this
# machine with the LLVM of the release for Windows.
targets=(aarch64 armv7 riscv64 win64 win32 winarm64 llvm19)
export WEFT_SYSROOTS=${XDG_CACHE_HOME:-$HOME/.cache}/weft-sysroots

# Prints a variable that a target's toolchain file sets, or nothing if there is no such file or variable.
# Usage: target_setting TARGET VARIABLE
target_setting() { sed -n "s/^set($2 \(.*\))$/\1/p" "cmake/targets/$1.cmake" 2>/dev/null || true; }

check_target() {
  [[ " ${targets[*]} " == *" $1 "* ]] && return
  echo "There is no target '$1'. The targets are: ${targets[*]}" >&2
  exit 2
}

# Prints an apt source of the given type for the suite $release of the machine's Debian mirror.
other_suite() {
  # shellcheck disable=SC2016 # apt fills this in.
  apt-get indextargets --format "$1"' $(REPO_URI) '"$release main" 'Label: Debian' | sort -u
}

# Prints its argument on Debian 12, which is too old for some packages, and nothing elsewhere.
on_debian_12() { ! grep -qsx VERSION_CODENAME=bookworm /etc/os-release || echo "$1"; }

# Downloads packages and unpacks them into a folder, unless it already has them. Dependencies are included, except those
# that the dpkg status file lists as installed.
# Usage: [release=SUITE] unpack_packages FOLDER ARCHITECTURE STATUS_FILE PACKAGE...
# SUITE is another suite of the machine's Debian mirror to prefer, such as bookworm-backports.
unpack_packages() {
  local root=$1 architecture=$2 status=$3 wanted=("${@:4}") state=$1/apt package link
  [[ -f $root/packages ]] && ! printf '%s\n' "${wanted[@]}" | grep -qvxFf <(tr ' ' '\n' <"$root/packages") && return

  echo "Unpacking packages into $root" >&2
  rm -rf "$state"
  mkdir -p "$state/lists/partial" "$state/archives/partial"
  cat "$status" >"$state/status" || return # `set -e` is off if the caller tests the result.
  local apt=(apt-get -qq "-oAPT::Architecture=$architecture" "-oAPT::Architectures=$architecture"
    "-oDir::State::Lists=$state/lists" "-oDir::State::status=$state/status" "-oDir::Cache=$state"
    -oDebug::NoLocking=1 "-oAPT::Sandbox::User=$(id -un)")
  if [[ -n ${release:-} ]]; then
    other_suite deb >"$state/sources.list"
    apt+=("-oDir::Etc::SourceList=$state/sources.list")
  fi
  "${apt[@]}" update >&2 || true # An unreachable apt source is not fatal.
  "${apt[@]}" install ${release:+-t "$release"} --download-only --reinstall -y --no-install-recommends "${wanted[@]}" >&2 || return
  for package in "$state"/archives/*.deb; do dpkg-deb -x "$package" "$root" || return; done
  rm -rf "$state"
  while IFS= read -r -d '' link; do
    ln -sfnr "$root$(readlink "$link")" "$link"
  done < <(find "$root" -type l -lname '/*' -print0)
  echo "${wanted[*]}" >"$root/packages"
}

# Unpacks a Linux target's libraries into its sysroot, and QEMU. Installing them would conflict with the host's packages.
# Debian 12 has no RISC-V port, and its QEMU does not tell programs of that processor's vectors.
# Usage: require_sysroot TARGET [FURTHER_GROUP...]
require_sysroot() {
  local packages suite='' library
  library=$(libstdcxx_package)
  [[ $1 != riscv64 ]] || suite=$(on_debian_12 trixie)
  [[ -z $suite ]] || library=libstdc++-14-dev
  mapfile -t packages < <(packages_of target "${@:2}")
  release=$suite unpack_packages "$WEFT_SYSROOTS/$1" "$(target_setting "$1" debian_architecture)" /dev/null \
    "${packages[@]}" "$library"
  # Since Debian 13, lib is a link. Ninja resolves lib/../include by its text, so that must exist too.
  [[ -e $WEFT_SYSROOTS/$1/lib ]] || ln -s usr/{lib,include} "$WEFT_SYSROOTS/$1"
  release=$(on_debian_12 bookworm-backports) require_unpacked qemu-unpacked
}

# Makes the sysroot of the x86_64 packages: glibc 2.28, and a C++ library that was built for it. Debian's are too new.
require_old_sysroot() {
  local prefix=$WEFT_SYSROOTS/glibc-2.28
  [[ -d $WEFT_SYSROOTS/x86_64 ]] && return
  command -v micromamba >/dev/null || { echo "$0 needs micromamba on the PATH" >&2 && return 1; }
  micromamba create -y -q -p "$prefix" -c conda-forge sysroot_linux-64=2.28 lib{gcc,stdcxx}-devel_linux-64=12 >&2 || return
  ln -sr "$prefix/lib/gcc" "$prefix/x86_64-conda-linux-gnu/sysroot/usr/lib64"
  ln -sr "$prefix/x86_64-conda-linux-gnu/sysroot" "$WEFT_SYSROOTS/x86_64"
}

# Gets a Wine for AArch64, and a QEMU that also emulates the programs which Wine starts.
require_arm_wine() {
  local root=$WEFT_SYSROOTS/wine-arm64
  require_program qemu-execve-aarch64 qemu-execve-aarch64 with-dependencies || return
  release=$(on_debian_12 trixie) unpack_packages "$root" arm64 /dev/null wine64 || return
  cp -Lu "$root/usr/lib/ld-linux-aarch64.so.1" "$root/usr/lib/wine/ld.so" # Wine finds its files from /proc/self/exe.
  ln -sf wineserver64 "$root/usr/lib/wine/wineserver" # Debian's script has the installed path.
  ln -sf "$(command -v qemu-execve-aarch64)" "$root/qemu"
}

# Unpacks a group of native packages into a folder named after the group.
# Usage: require_unpacked GROUP [STATUS_FILE]
require_unpacked() {
  local packages
  command -v apt-get >/dev/null || return
  mapfile -t packages < <(packages_of "$1")
  unpack_packages "$WEFT_SYSROOTS/$1" "$(dpkg --print-architecture)" "${2:-/var/lib/dpkg/status}" "${packages[@]}"
}

# Every target uses the same headers. Debian 12 lacks the Vulkan Memory Allocator.
require_vulkan_headers() { release=$(on_debian_12 trixie) require_unpacked vulkan-headers-unpacked /dev/null; }

# Unpacks the upstream tarball of a Debian source package into a folder, unless the folder exists. The machine's apt
# configuration is not changed. $release is as for unpack_packages.
require_source() {
  local package=$1 folder=$2 state=$2.download
  [[ -d $folder ]] && return

  echo "Fetching the sources of $package" >&2
  rm -rf "$state"
  mkdir -p "$state/lists/partial" "$state/unpacked"
  # shellcheck disable=SC2016 # apt fills these in.
  apt-get indextargets --format 'deb-src $(REPO_URI) $(RELEASE) $(COMPONENT)' 'Origin: Debian' 'Identifier: Packages' |
    sort -u >"$state/sources.list"
  [[ -z ${release:-} ]] || other_suite deb-src >"$state/sources.list"
  local apt=(apt-get -qq "-oDir::Etc::SourceList=$state/sources.list" "-oDir::Etc::SourceParts=$state/unpacked"
    "-oDir::State::Lists=$state/lists" "-oDir::Cache=$state" -oDebug::NoLocking=1 "-oAPT::Sandbox::User=$(id -un)")
  "${apt[@]}" update >&2 || true # An unreachable apt source is not fatal.
  (cd "$state" && "${apt[@]}" source --download-only "$package" >&2) || return # -e is off in $(...).
  tar -xf "$(compgen -G "$state/*.orig.tar.*" | grep -v '\.asc$')" -C "$state/unpacked" --strip-components=1 || return
  mv "$state/unpacked" "$folder"
  rm -rf "$state"
}
