add_library(fake_cuda SHARED fake_driver.cpp)
set_target_properties(fake_cuda PROPERTIES OUTPUT_NAME cuda SOVERSION 1
                                           LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/fake-cuda")
target_include_directories(fake_cuda PRIVATE "${PROJECT_BINARY_DIR}/headers/cuda")
target_link_libraries(fake_cuda PRIVATE weft_support)
add_dependencies(slice fake_cuda)

# Runs the tests of test_NAME on the real GPUs. If there is no GPU, CTest reports the test as skipped.
function(test_on_gpu name)
  add_test(NAME ${name}_gpu COMMAND test_${name} --gtest_filter=*/gpu*)
  set_tests_properties(${name}_gpu PROPERTIES ENVIRONMENT "${WEFT_TEST_ENVIRONMENT};WEFT_GPU=1" SKIP_RETURN_CODE 77
                                              TIMEOUT 900)
endfunction()

# Runs the tests of test_NAME that FILTER selects with the fake CUDA driver, which does not execute kernels.
# A third argument is the driver's peculiarity.
function(test_on_fake_gpu name filter)
  string(TOLOWER "${ARGN}" peculiarity)
  string(JOIN _ test ${name} ${peculiarity} fake_gpu)
  add_test(NAME ${test} COMMAND test_${name} --gtest_filter=${filter})
  set_tests_properties(${test} PROPERTIES TIMEOUT 900 ENVIRONMENT
    "${WEFT_TEST_ENVIRONMENT};WEFT_GPU=1;WEFT_VULKAN=0;FAKE_CUDA=${peculiarity};LD_LIBRARY_PATH=${PROJECT_BINARY_DIR}/tests/fake-cuda")
endfunction()

weft_test_program(cuda SOURCES launch_test.cpp migration_test.cpp nvidia_test.cpp)
weft_test_program(placement SOURCES placement_test.cpp USES weft_support)
weft_test_program(fault SOURCES fault_test.cpp)
weft_test_program(graph SOURCES graph_test.cpp USES weft_support)
weft_test_program(loading SOURCES loading_test.cpp USES weft_support)
foreach(name IN ITEMS api arrangements binaries builtins cuda event_graphs extensions fault frontend hard_kernels kernels launch_facts
                      limits maths overloads queue_rules queue_threads random_transfers)
  if(TARGET test_${name})
    test_on_gpu(${name})
  endif()
endforeach()
test_on_fake_gpu(api "NvidiaGpus.*:*Transfers.*/gpu*:*StartAsZeros/gpu*:Events.Profiles*/gpu*:Events.EachCallback*/gpu*:Queues.*OtherQueues*/gpu*-*.AMappingShows*")
test_on_fake_gpu(binaries "*IsRefused*/gpu*")
test_on_fake_gpu(cuda "CpuAndGpu.*:NvidiaDialect.Queries*:NvidiaDialect.TheVerbose*:GpuLaunches.ThatShareAnEvent*")
test_on_fake_gpu(event_graphs "*/gpu*")
test_on_fake_gpu(extensions "*Transfers*/gpu*:Queries.*/gpu*")
test_on_fake_gpu(fault "*")
test_on_fake_gpu(graph "*/gpu*")
test_on_fake_gpu(loading "*")
test_on_fake_gpu(placement "Placement.*")
foreach(peculiarity IN ITEMS Integrated Large Refused Unpinnable)
  test_on_fake_gpu(placement "${peculiarity}Gpu.*" ${peculiarity})
endforeach()
test_on_fake_gpu(queue_growth "*/gpu*")
test_on_fake_gpu(queue_rules "*/gpu*")
test_on_fake_gpu(queue_threads "*/gpu*")
test_on_fake_gpu(random_transfers "*/gpu*")

add_test(NAME gpu_absence COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/absence_test.py")
set_tests_properties(gpu_absence PROPERTIES TIMEOUT 300
                     ENVIRONMENT "${WEFT_TEST_ENVIRONMENT};WEFT_VULKAN=0;WEFT_BUILD_FOLDER=${PROJECT_BINARY_DIR}")

if(WEFT_REFERENCE_TESTS)
  foreach(part IN ITEMS workloads unrolling inline_ptx kernels_of_other_tests every_builtin)
    add_test(NAME ptx.${part}
             COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/ptx_test.py" Ptx.test_${part})
    set_tests_properties(ptx.${part} PROPERTIES FIXTURES_REQUIRED programs TIMEOUT 1800
                         ENVIRONMENT "${WEFT_TEST_ENVIRONMENT};WEFT_BUILD_FOLDER=${PROJECT_BINARY_DIR}")
  endforeach()
endif()
