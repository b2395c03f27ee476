weft_test(api SAVES_PROGRAMS SOURCES
  absent_features_test.cpp buffer_test.cpp context_test.cpp device_test.cpp dispatch_test.cpp event_test.cpp image_test.cpp
  image_transfer_test.cpp kernel_test.cpp launch_test.cpp mistakes_test.cpp platform_test.cpp program_test.cpp queue_test.cpp
  sub_device_test.cpp svm_test.cpp thread_test.cpp transfer_test.cpp)
weft_test(random_transfers SOURCES random_transfer_test.cpp)
