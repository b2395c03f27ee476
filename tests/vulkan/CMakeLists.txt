# scripts/test links these folders. `current` is conda-forge's lavapipe and validation layer, and `mesa` is Debian's
# drivers. Its older lavapipe keeps the denormals of doubles, but has neither a fused fma nor an explicit layout.
set(current "${PROJECT_BINARY_DIR}/tests/vulkan-current")
set(mesa "${PROJECT_BINARY_DIR}/tests/vulkan-mesa/usr")
set(altered "${PROJECT_BINARY_DIR}/tests/altered-vulkan")

add_library(altered_vulkan SHARED altered_loader.cpp)
set_target_properties(altered_vulkan PROPERTIES OUTPUT_NAME vulkan SOVERSION 1 LIBRARY_OUTPUT_DIRECTORY "${altered}")
target_include_directories(altered_vulkan SYSTEM PRIVATE "${WEFT_VULKAN_HEADERS}")
target_link_libraries(altered_vulkan PRIVATE ${CMAKE_DL_LIBS})

set(libraries "${mesa}/lib/${CMAKE_LIBRARY_ARCHITECTURE}:${current}/lib")
set(validated ${WEFT_TEST_ENVIRONMENT} WEFT_GPU=1 WEFT_CUDA=0 WEFT_VULKAN=all VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation
              "VK_LAYER_PATH=${current}/share/vulkan/explicit_layer.d" "LD_LIBRARY_PATH=${altered}:${libraries}"
              "REAL_VULKAN_LOADER=${current}/lib/libvulkan.so.1" MESA_SHADER_CACHE_DISABLE=1
              GALLIVM_PERF=nopt) # Lavapipe then compiles several times as fast.
set(on_current ${validated} "VK_DRIVER_FILES=${current}/share/vulkan/icd.d/lvp_icd.${CMAKE_SYSTEM_PROCESSOR}.json")
# Debian's manifest gives only the driver's name, for which conda-forge's loader would find its own lavapipe.
set(older_manifest "${PROJECT_BINARY_DIR}/tests/older-lavapipe.json")
file(WRITE "${older_manifest}" "{\"file_format_version\": \"1.0.0\", \"ICD\": {\"api_version\": \"1.3.0\",
  \"library_path\": \"${mesa}/lib/${CMAKE_LIBRARY_ARCHITECTURE}/libvulkan_lvp.so\"}}")
# This one also stands for a GPU whose memory is not the host's.
set(on_older ${validated} "VK_DRIVER_FILES=${older_manifest}" WEFT_MAPPED_MEMORY=0)
set(on_bare ${on_older} ALTERED_VULKAN=bare)

# vulkan_test(NAME DEVICE [SETTINGS setting...] COMMAND word...)
#
# Adds the test vulkan.DEVICE.NAME. DEVICE is current, older or bare. Any message of the validation layer fails it.
function(vulkan_test name device)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "SETTINGS;COMMAND")
  add_test(NAME vulkan.${device}.${name} COMMAND ${arg_COMMAND})
  set_tests_properties(vulkan.${device}.${name} PROPERTIES ENVIRONMENT "${on_${device}};${arg_SETTINGS}" TIMEOUT 900
                                                           FAIL_REGULAR_EXPRESSION "Validation (Error|Warning)")
endfunction()

# Runs the GPU's tests of each test_NAME.
function(tests_on device)
  foreach(name IN LISTS ARGN)
    if(TARGET test_${name})
      vulkan_test(${name} ${device} COMMAND test_${name} --gtest_filter=*/gpu*)
    endif()
  endforeach()
endfunction()

weft_test_program(vulkan SOURCES device_test.cpp external_test.cpp USES weft_support ${CMAKE_DL_LIBS})
target_include_directories(test_vulkan SYSTEM PRIVATE "${WEFT_VULKAN_HEADERS}")
test_on_gpu(vulkan)
tests_on(current api arrangements binaries builtins event_graphs extensions frontend hard_kernels kernels launch_facts limits
                 queue_rules queue_threads random_transfers vulkan)
tests_on(older api builtins event_graphs extensions frontend hard_kernels kernels random_transfers vulkan)
vulkan_test(has_doubles older SETTINGS WEFT_CPU=0 COMMAND weft-tool info --json)
set_tests_properties(vulkan.older.has_doubles PROPERTIES PASS_REGULAR_EXPRESSION cl_khr_fp64)
tests_on(bare hard_kernels vulkan)
# These sub-group tests need several lanes.
vulkan_test(kernels bare COMMAND test_kernels --gtest_filter=*/gpu*-SubGroups.OfOne*:*.Clusters*:*.ShuffleAnd*:*.BallotsCount*)
foreach(device IN ITEMS current older)
  vulkan_test(migration ${device} COMMAND test_cuda --gtest_filter=CpuAndGpu.*)
  vulkan_test(several_queues ${device} COMMAND test_extensions --gtest_filter=SeveralQueues.*)
endforeach()

if(WEFT_REFERENCE_TESTS)
  vulkan_test(maths current SETTINGS WEFT_CPU=0 COMMAND test_maths)
  vulkan_test(maths older SETTINGS WEFT_CPU=0 COMMAND test_maths --gtest_filter=-Accuracy.OfVectors/*)
  vulkan_test(maths bare SETTINGS WEFT_CPU=0 COMMAND test_maths --gtest_filter=-Accuracy.OfVectors/*)
  vulkan_test(random_kernels current COMMAND random_kernels --seed 1 --count 150 --launches 1 --no-shrink)
  vulkan_test(random_kernels older COMMAND random_kernels --seed 201 --count 40 --launches 1 --no-shrink)
  vulkan_test(random_kernels bare COMMAND random_kernels --seed 301 --count 40 --launches 1 --no-shrink)
endif()

weft_test_program(loss SOURCES loss_test.cpp)
vulkan_test(loss current SETTINGS ALTERED_VULKAN=lossy COMMAND test_loss)
vulkan_test(listing current SETTINGS WEFT_CUDA=1 "WEFT_BUILD_FOLDER=${PROJECT_BINARY_DIR}"
            COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/listing_test.py")

add_executable(compile_pipelines compile_pipelines.cpp)
set_target_properties(compile_pipelines PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
target_link_libraries(compile_pipelines PRIVATE weft_vulkan weft_opencl)

# compile_for(NAME DRIVER GPU SETTINGS setting... PARTS part...)
#
# Adds the tests vulkan.NAME.PART, in which one of Mesa's drivers compiles for a GPU whose name contains GPU.
function(compile_for name driver gpu)
  cmake_parse_arguments(PARSE_ARGV 3 arg "" "" "SETTINGS;PARTS")
  set(environment ${WEFT_TEST_ENVIRONMENT} ${arg_SETTINGS} "EXPECTED_GPU=${gpu}" "LD_LIBRARY_PATH=${libraries}"
                  "VK_DRIVER_FILES=${mesa}/share/vulkan/icd.d/${driver}_icd.json" WEFT_CACHE=0 MESA_SHADER_CACHE_DISABLE=1
                  "WEFT_BUILD_FOLDER=${PROJECT_BINARY_DIR}")
  foreach(part IN LISTS arg_PARTS)
    add_test(NAME vulkan.${name}.${part}
             COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/compilers_test.py" Compiler.test_${part})
    set_tests_properties(vulkan.${name}.${part} PROPERTIES ENVIRONMENT "${environment}" FIXTURES_REQUIRED programs TIMEOUT 1800)
  endforeach()
endfunction()

if(WEFT_REFERENCE_TESTS)
  set(amd LD_PRELOAD=libamdgpu_noop_drm_shim.so)
  set(intel "LD_PRELOAD=${mesa}/../libintel_noop_drm_shim.so")
  compile_for(amd_rdna2 radeon NAVI21 SETTINGS ${amd} AMDGPU_GPU_ID=navi21 PARTS workloads every_builtin)
  compile_for(amd_polaris radeon POLARIS10 SETTINGS ${amd} AMDGPU_GPU_ID=polaris10 PARTS workloads)
  compile_for(intel_arc intel DG2 SETTINGS ${intel} INTEL_STUB_GPU_PLATFORM=dg2 PARTS workloads every_builtin)
  compile_for(intel_skylake intel SKL SETTINGS ${intel} INTEL_STUB_GPU_PLATFORM=skl PARTS workloads)
endif()
