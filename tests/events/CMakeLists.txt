weft_test(event_graphs SOURCES graph.cpp graph_test.cpp)
weft_slice(event_graphs test_event_graphs)

weft_test(queue_rules SOURCES failure_test.cpp model_test.cpp)
weft_test(queue_threads SOURCES threads_test.cpp)
# queue_growth measures how the C library's heap grows and shrinks, which is different under QEMU and Wine.
if(NOT CMAKE_CROSSCOMPILING AND NOT WIN32)
  weft_test(queue_growth SOURCES growth_test.cpp)
endif()
