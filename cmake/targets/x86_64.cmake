# For the packages, which must run on older systems than the one that builds them. The sysroot has glibc 2.28.
set(CMAKE_SYSTEM_PROCESSOR x86_64)
set(target x86_64)
set(triple x86_64-conda-linux-gnu)
set(debian_architecture amd64)
set(address_bits 64)
include("${CMAKE_CURRENT_LIST_DIR}/linux.cmake")
set(CMAKE_CROSSCOMPILING_EMULATOR env)
