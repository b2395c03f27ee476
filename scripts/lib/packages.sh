# shellcheck shell=bash
# Installs the packages that scripts/lib/packages.txt lists. Source this from the repository's root.

# Prints the packages in the given groups.
packages_of() {
  local group
  for group in "$@"; do
    awk -v group="$group" 'index("," $1 ",", "," group ",") { for (i = 2; i <= NF; ++i) print $i }' scripts/lib/packages.txt
  done
}

# Prints the package that has the static C++ library of the default GCC.
libstdcxx_package() { echo "libstdc++-$(g++ -dumpversion)-dev"; }

# Installs the missing packages of the given groups.
require_packages() {
  local packages
  mapfile -t packages < <(packages_of "$@")
  install_packages "${packages[@]}"
}

# Installs those of the given packages that are missing. Without apt, it only prints their names.
install_packages() {
  local package wanted=("$@") missing=() as_root=()
  if ! command -v apt-get >/dev/null; then
    [[ -f build/build.ninja ]] || echo "Weft needs your system's equivalents of these Debian packages: ${wanted[*]}" >&2
    return 0
  fi
  local installed
  installed=$(dpkg-query -W -f '${db:Status-Status} ${Package}\n${db:Status-Status} ${Package}:${Architecture}\n' "${wanted[@]}" 2>/dev/null || true)
  for package in "${wanted[@]}"; do
    grep -qxF "installed $package" <<<"$installed" || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  echo "Installing ${missing[*]}" >&2
  if ((EUID != 0)); then
    command -v sudo >/dev/null || { echo "Installing packages needs root, and sudo is not available" >&2 && return 1; }
    as_root=(sudo)
  fi
  for package in "${missing[@]}"; do
    [[ $package != *:* ]] || "${as_root[@]}" dpkg --add-architecture "${package#*:}"
  done
  if [[ ${updated_lists:-} != true || ${missing[*]} == *:* ]]; then
    "${as_root[@]}" apt-get update -qq >&2 || true # An unreachable apt source is not fatal.
    updated_lists=true
  fi
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

# Puts a program that Debian does not package on the PATH, fetching it from conda-forge if necessary.
# Usage: require_program PROGRAM CONDA_PACKAGE [with-dependencies]
require_program() {
  local program=$1 package=$2 prefix=${XDG_CACHE_HOME:-$HOME/.cache}/weft-programs/$2 options=(--no-deps)
  [[ -z ${3:-} ]] || options=()
  command -v "$program" >/dev/null && return
  if [[ ! -x $prefix/bin/$program ]]; then
    command -v micromamba >/dev/null || { echo "$0 needs $program or micromamba on the PATH" >&2 && return 1; }
    micromamba create -y -q -p "$prefix" -c conda-forge "${options[@]}" "$package" >&2 || return
  fi
  PATH+=:$prefix/bin
}
