# A kind of device with no optional feature, and a driver that has it beside the real ones. It shows that a device is
# added from its own folder, and it is the one user of devices/offload whose kernels run without a GPU.

weft_device(minimal SOURCES minimal_device.cpp threaded_stream.cpp USES weft_offload weft_cpu)
weft_driver_library(minimal_driver weft-minimal "icd")
file(GENERATE OUTPUT "${CMAKE_CURRENT_BINARY_DIR}/vendors/minimal.icd" CONTENT "$<TARGET_FILE:minimal_driver>\n")

weft_test_program(minimal SOURCES minimal_test.cpp)

# Runs the tests of test_NAME that FILTER selects, with that driver.
function(test_on_minimal_device name filter)
  add_test(NAME ${name}_minimal COMMAND test_${name} --gtest_filter=${filter})
  set_tests_properties(${name}_minimal PROPERTIES TIMEOUT 900
    ENVIRONMENT "${WEFT_TEST_ENVIRONMENT};OCL_ICD_VENDORS=${CMAKE_CURRENT_BINARY_DIR}/vendors")
endfunction()

test_on_minimal_device(minimal "*")
test_on_minimal_device(api "*/accelerator0")
test_on_minimal_device(binaries "*IsRefused*/accelerator0")
test_on_minimal_device(extensions "Queries.*/accelerator0:SuggestedSizes.*/accelerator0")
test_on_minimal_device(kernels "SubGroups.*/accelerator*:WorkGroups.*/accelerator*")
test_on_minimal_device(random_transfers "*/accelerator0")
