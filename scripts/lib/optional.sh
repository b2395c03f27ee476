# shellcheck shell=bash
# Gets the programs that only some tests need. If one is unavailable, its tests are skipped, or with WEFT_TEST_STRICT=1
# the script fails. Source this from the repository's root.
source scripts/lib/libraries.sh

skipped_tests=() skip_reasons=()

# Runs a command, and skips the tests that match the pattern if it fails.
# Usage: needs WHAT PATTERN COMMAND...
needs() {
  "${@:3}" >/dev/null && return
  if [[ ${WEFT_TEST_STRICT:-0} == 1 ]]; then
    echo "Cannot get $1, and WEFT_TEST_STRICT forbids skipping the tests that need it" >&2
    exit 1
  fi
  skipped_tests+=("$2")
  skip_reasons+=("Skipped the tests that match $2, since this is unavailable: $1")
}

has_programs() {
  local program
  for program in "$@"; do command -v "$program" || return; done
}

has_python_module() {
  PYTHONPATH=build/tests/unpacked/usr/lib/python3/dist-packages /usr/bin/python3 -B -c "import $1" 2>/dev/null
}

# If installing whole groups fails, installs their packages one by one, so that one unavailable package blocks no other.
install_available_packages() {
  local package
  require_packages "$@" && return
  for package in $(packages_of "$@"); do install_packages "$package" || true; done
}

# The tests find other OpenCL platforms and PyOpenCL through a link in the build folder.
unpack_for_tests() {
  require_unpacked test-unpacked || return
  mkdir -p build/tests
  ln -sfn "$WEFT_SYSROOTS/test-unpacked" build/tests/unpacked
}

# Gets two releases of lavapipe, Mesa's drivers for real GPUs, and the validation layer. See tests/vulkan/CMakeLists.txt.
unpack_vulkan_drivers() {
  local prefix=${XDG_CACHE_HOME:-$HOME/.cache}/weft-programs/vulkan
  [[ -d $prefix/share/vulkan/icd.d ]] ||
    micromamba create -y -q -p "$prefix" -c conda-forge 'mesa-lavapipe=26.2' vulkan-validation-layers libvulkan-loader >&2 || return
  release=$(on_debian_12 bookworm-backports) require_unpacked mesa-unpacked || return
  mkdir -p build/tests
  ln -sfn "$prefix" build/tests/vulkan-current
  ln -sfn "$WEFT_SYSROOTS/mesa-unpacked" build/tests/vulkan-mesa
}

# Runs in a separate shell, because `set -e` has no effect in a command that `needs` tests.
build_intel_stand_in() {
  bash -euo pipefail -c 'source scripts/lib/libraries.sh; require_libraries mesa-unpacked intel-drm-shim'
}

can_package() {
  local library
  has_programs make xz dpkg-deb rpmbuild micromamba || return
  for library in "${driver_libraries[@]}"; do source_of "$library" || return; done
}

prepare_native_tests() {
  install_available_packages test package
  unpack_for_tests || true
  needs 'ptxas, or micromamba to fetch it' '^ptx[.]' require_program ptxas cuda-nvcc-tools
  needs "Mesa's Vulkan drivers, or micromamba to fetch them" '^vulkan[.]' unpack_vulkan_drivers
  needs "Mesa's source package" '^vulkan[.]intel' build_intel_stand_in
  needs 'PoCL and Mesa' '^tool_neighbours$' test -d build/tests/unpacked/etc/OpenCL/vendors
  needs PyOpenCL '^(client_programs|tool_(check|exec|neighbours))$' has_python_module pyopencl
  needs 'NumPy and Pillow' '^tool_run$' has_python_module 'numpy, PIL'
  needs clinfo '^(client_programs|tool_(conformance|exec|info|install|manual))$' has_programs clinfo
  needs gdb '^tool_(debugger|manual)$' has_programs gdb
  needs zsh '^tool_manual$' has_programs zsh
  needs 'Open MPI' '^tool_(manual|mpi)$' has_programs mpicc mpirun
  needs GHC '^example_haskell' has_programs ghc
  needs 'Clang 15 and llvm-spirv' 'spirv[-_]O[0-9]|^tool_manual$' has_programs clang-15 llvm-spirv-15
  needs "Debian's packaging tools and source packages, and micromamba" '^tool_package$' can_package
}

# Runs in a separate shell, because `set -e` has no effect in a command that `needs` tests.
fetch_windows_python() {
  has_programs micromamba || [[ -s $WEFT_SYSROOTS/win64/built/python ]] || return
  bash -euo pipefail -c 'source scripts/lib/libraries.sh; require_libraries win64 python'
}

prepare_win64_tests() {
  needs 'Python for Windows, or micromamba to fetch it' '^example_ctypes$' fetch_windows_python
}

# Runs CTest without the skipped tests, and then lists what was skipped.
# Usage: run_available_tests FOLDER [CTEST_OPTION...]
run_available_tests() {
  local options=() excluded=("${skipped_tests[@]}") status=0
  while (($# > 0)); do # CTest honours only one -E, so the patterns are merged.
    if [[ $1 == -E || $1 == --exclude-regex ]] && (($# > 1)); then excluded+=("$2") && shift; else options+=("$1"); fi
    shift
  done
  ((${#excluded[@]} == 0)) || options+=(-E "$(IFS='|' && echo "${excluded[*]}")")
  run_ctest "${options[@]}" || status=$?
  ((${#skip_reasons[@]} == 0)) || printf '%s\n' "${skip_reasons[@]}"
  return $status
}
