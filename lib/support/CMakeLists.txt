# The headers here and in process/ are the same for every system. posix/, linux/ and windows/ implement them.
set(sources allocation.cpp bytes.cpp exit_guard.cpp float_mode/${WEFT_PROCESSOR}.cpp fork.cpp log.cpp settings.cpp
            process/child_process.cpp process/helper_process.cpp)
if(WIN32)
  file(GLOB system_sources CONFIGURE_DEPENDS windows/*.cpp)
  list(FILTER system_sources EXCLUDE REGEX "/(dll_entry|unwinding)[.]cpp$") # These are linked as object files.
  set(system_libraries advapi32 ntdll shell32)
else()
  file(GLOB system_sources CONFIGURE_DEPENDS linux/*.cpp posix/*.cpp)
  set(system_libraries ${CMAKE_DL_LIBS})
endif()

weft_library(support SOURCES ${sources} ${system_sources} USES ${system_libraries})

if(WIN32 AND CMAKE_SIZEOF_VOID_P EQUAL 4)
  # No symbol of unwinding.cpp is referenced, so the linker would drop it from a static library.
  add_library(weft_unwinding OBJECT windows/unwinding.cpp)
  target_include_directories(weft_unwinding PRIVATE "${PROJECT_BINARY_DIR}/headers/support")
  target_link_libraries(weft_support INTERFACE $<TARGET_OBJECTS:weft_unwinding>)
  add_dependencies(weft_support weft_unwinding)
endif()
