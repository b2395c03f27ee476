# Each system has its own version of these.
set(sources affinity.cpp child_process.cpp console.cpp environment.cpp files.cpp folder_lock.cpp helper_process.cpp
            helper_side.cpp library.cpp machine.cpp pages.cpp scratch_file.cpp threads.cpp)
if(WIN32)
  list(APPEND sources code_page.cpp mapped_dll.cpp private_folder.cpp process.cpp registry.cpp win32.cpp)
  list(TRANSFORM sources PREPEND windows/)
  set(system_libraries advapi32 ntdll shell32)
else()
  list(APPEND sources hidden_process.cpp mapped_elf.cpp)
  list(TRANSFORM sources PREPEND posix/)
  set(system_libraries ${CMAKE_DL_LIBS})
endif()

weft_library(support SOURCES allocation.cpp bytes.cpp float_mode_${WEFT_PROCESSOR}.cpp fork.cpp log.cpp
                             settings.cpp ${sources}
             USES ${system_libraries})

if(WIN32 AND CMAKE_SIZEOF_VOID_P EQUAL 4)
  # Nothing refers to it, so as a member of the library it would be left out.
  add_library(weft_unwinding OBJECT windows/unwinding.cpp)
  target_include_directories(weft_unwinding PRIVATE "${PROJECT_BINARY_DIR}/headers/support")
  target_link_libraries(weft_support INTERFACE $<TARGET_OBJECTS:weft_unwinding>)
  add_dependencies(weft_support weft_unwinding)
endif()
