find_package(Threads REQUIRED) # A static oneTBB names it.
find_package(TBB REQUIRED CONFIG)
find_package(PkgConfig REQUIRED)
pkg_check_modules(hwloc REQUIRED IMPORTED_TARGET hwloc)

# A 32-bit system on a 64-bit kernel, as on many a Raspberry Pi, names the kernel's processor.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(arm|aarch64)" AND CMAKE_SIZEOF_VOID_P EQUAL 4)
  set(processor processor_armv7.cpp)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "^(arm|aarch64)")
  set(processor processor_aarch64.cpp)
else()
  set(processor processor_x86.cpp)
endif()

weft_library(cpu SOURCES cpu_device.cpp fault.cpp launch.cpp local_size.cpp ${processor} topology.cpp transfers.cpp
                         workers.cpp workspace.cpp
             USES weft_runtime)
target_link_libraries(weft_cpu PRIVATE TBB::tbb PkgConfig::hwloc)
