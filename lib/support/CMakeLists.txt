weft_library(support SOURCES allocation.cpp bytes.cpp child_process.cpp console.cpp files.cpp folder_lock.cpp
                             helper_process.cpp library.cpp log.cpp machine.cpp settings.cpp threads.cpp
             USES ${CMAKE_DL_LIBS})
target_sources(weft_support PRIVATE $<IF:$<BOOL:${WIN32}>,windows,posix>/scratch_file.cpp)
