# shellcheck shell=bash
# Each function wraps an installation in one kind of package, which it writes to the current folder. It takes the
# installation's prefix. The caller sets the variables below. Source this from the repository's root.
declare version  # Weft's.
declare machine  # The processor, as the toolchain files name it.
declare glibc    # The oldest release that the installation runs on.
summary='Portable OpenCL platform for CPUs and GPUs'

# Makes FOLDER a root that holds the installation in /usr, with the driver registered.
# Usage: make_root PREFIX FOLDER
make_root() {
  mkdir -p "$2/etc/OpenCL/vendors"
  cp -al "$1" "$2/usr"
  echo /usr/lib/libweft.so >"$2/etc/OpenCL/vendors/weft.icd"
}

write_archive() {
  XZ_OPT='-1 -T0' tar -C "${1%/*}" --owner=0 --group=0 -cJf "${1##*/}.tar.xz" "${1##*/}"
}

# Usage: write_deb PREFIX DEBIAN_ARCHITECTURE
write_deb() {
  make_root "$1" deb
  mkdir deb/DEBIAN
  cp deb/usr/share/doc/weft/{licences/Weft.txt,copyright}
  # weft.icd is not marked as a conffile, because it must be removed together with the driver.
  cat >deb/DEBIAN/control <<END
Package: weft
Version: $version
Architecture: $2
Maintainer: The Weft project
Section: libs
Priority: optional
Installed-Size: $(du -sk deb | cut -f1)
Depends: libc6 (>= $glibc), libgcc-s1 | libgcc1
Recommends: ocl-icd-libopencl1 | libopencl1
Provides: opencl-icd
Description: $summary
 An ICD driver, its compiler, an SDK and the weft tool.
END
  dpkg-deb --root-owner-group -Zxz -z1 --build deb "weft_${version}_$2.deb" >/dev/null
}

# Dependencies are not generated, since the SDK's libOpenCL.so.1 would then seem to provide the system's loader.
write_rpm() {
  make_root "$1" rpm
  cat >rpm/weft.spec <<END
Name: weft
Version: $version
Release: 1
Summary: $summary
License: MIT
AutoReqProv: no
Requires: glibc >= $glibc, libgcc_s.so.1()(64bit)
Recommends: libOpenCL.so.1()(64bit)
%description
An ICD driver, its compiler, an SDK and the weft tool.
%install
cp -a '$PWD/rpm/etc' '$PWD/rpm/usr' %{buildroot}
%files
%dir /etc/OpenCL
%dir /etc/OpenCL/vendors
/etc/OpenCL/vendors/weft.icd
/usr/bin/*
/usr/lib/*
/usr/share/bash-completion/completions/weft
/usr/share/doc/weft
END
  rpmbuild --quiet -bb --target "$machine" -D "_topdir $PWD/rpm/work" -D "_dbpath $PWD/rpm/database" -D "_rpmdir $PWD" \
    -D '_build_name_fmt %%{NAME}-%%{VERSION}-%%{RELEASE}.%%{ARCH}.rpm' -D '_binary_payload w1T.xzdio' \
    -D '__os_install_post %{nil}' -D '_build_id_links none' rpm/weft.spec >/dev/null
}

# conda replaces the placeholder in weft.icd with the environment's prefix.
write_conda_package() {
  local icd=etc/OpenCL/vendors/weft.icd placeholder=/weft/prefix/placeholder
  cp -al "$1" conda
  mkdir -p conda/info "conda/${icd%/*}"
  echo $placeholder/lib/libweft.so >conda/$icd
  find conda -path conda/info -prune -o ! -type d -printf '%P\n' >conda/info/files
  echo "$placeholder text $icd" >conda/info/has_prefix
  cat >conda/info/index.json <<END
{"name": "weft", "version": "$version", "build": "0", "build_number": 0, "subdir": "linux-64", "license": "MIT",
 "depends": ["__glibc >=$glibc", "libgcc"]}
END
  tar -C conda --owner=0 --group=0 -cjf "weft-$version-0.tar.bz2" info bin etc lib share
}

# A wheel cannot know its own path, so weft.icd has a bare name, which the loader looks for beside itself. The loader in
# PyOpenCL's own wheel reads pyopencl/.libs, and conda's reads the environment's etc folder. A wheel holds no links, so
# the SDK is left out.
write_wheel() {
  local data=wheel/weft-$version.data/data about=wheel/weft-$version.dist-info folder
  mkdir -p "$data"/{lib,etc/OpenCL/vendors} "$about" wheel/pyopencl/.libs
  cp -al "$1/bin" "$1/share" "$data"
  for folder in "$data/lib" wheel/pyopencl/.libs; do ln "$1/lib/libweft.so" "$folder"; done
  echo libweft.so | tee "$data/etc/OpenCL/vendors/weft.icd" >wheel/pyopencl/.libs/weft.icd
  printf '%s\n' 'Metadata-Version: 2.1' 'Name: weft' "Version: $version" "Summary: $summary" 'License: MIT' >"$about/METADATA"
  printf '%s\n' 'Wheel-Version: 1.0' 'Generator: weft' 'Root-Is-Purelib: false' \
    "Tag: py3-none-manylinux_${glibc/./_}_$machine" >"$about/WHEEL"
  /usr/bin/python3 -m wheel pack wheel >/dev/null
}
