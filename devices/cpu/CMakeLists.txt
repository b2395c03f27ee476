find_package(Threads REQUIRED) # A static oneTBB names it.
find_package(TBB REQUIRED CONFIG)
find_package(PkgConfig REQUIRED)
pkg_check_modules(hwloc REQUIRED IMPORTED_TARGET hwloc)

weft_device(cpu SOURCES concurrent_work.cpp cpu_device.cpp cpu_kernel.cpp duel.cpp launch.cpp
                        local_size.cpp pieces.cpp start_workers.cpp topology.cpp transfers.cpp workers.cpp
                        workspace.cpp checker/findings.cpp checker/launch_checks.cpp checker/order.cpp
                        checker/race_finder.cpp checker/reporter.cpp checker/thread_checker.cpp
            USES weft_runtime)
target_link_libraries(weft_cpu PRIVATE TBB::tbb PkgConfig::hwloc)
