find_package(CLI11 REQUIRED CONFIG)
find_package(nlohmann_json REQUIRED CONFIG)
find_package(Threads REQUIRED)
find_path(WEFT_STB_HEADERS stb/stb_image.h REQUIRED)

# The tool loads the driver at run time, so it links neither the driver nor an ICD loader.
set(system "$<IF:$<BOOL:${WIN32}>,windows,linux>")
add_executable(weft-tool
  main.cpp files.cpp text.cpp
  commands/cache.cpp commands/compile.cpp commands/completion.cpp commands/conformance.cpp commands/doctor.cpp
  commands/exec.cpp commands/info.cpp commands/install_${system}.cpp commands/profile.cpp commands/programs.cpp
  commands/run.cpp
  icd/driver.cpp icd/loaders.cpp icd/loaders_${system}.cpp
  run/arguments.cpp run/array.cpp run/npy.cpp run/png.cpp run/session.cpp
  traces/faults.cpp traces/hot_kernels.cpp traces/totals.cpp traces/trace_files.cpp
  conformance/journal.cpp conformance/plan.cpp conformance/progress.cpp conformance/report.cpp
  conformance/report_json.cpp conformance/report_junit.cpp conformance/report_markdown.cpp
  conformance/runner.cpp conformance/submission.cpp conformance/verdict.cpp)
set_source_files_properties(run/png.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON) # It compiles stb, whose macros would leak.
set_target_properties(weft-tool PROPERTIES OUTPUT_NAME weft)
target_include_directories(weft-tool PRIVATE .)
target_include_directories(weft-tool SYSTEM PRIVATE "${WEFT_STB_HEADERS}")
target_link_libraries(weft-tool PRIVATE weft_client CLI11::CLI11 nlohmann_json::nlohmann_json Threads::Threads)

file(RELATIVE_PATH installed_library_folder "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBDIR}")
target_compile_options(weft-tool PRIVATE $<$<CONFIG:Release>:-O1>) # CLI11 and nlohmann_json are slow to compile at -O2.
target_compile_definitions(weft-tool PRIVATE
  WEFT_VERSION="${PROJECT_VERSION}"
  WEFT_DRIVER_FILE="$<TARGET_FILE_NAME:weft_driver>"
  WEFT_INSTALLED_LIBRARY_FOLDER="${installed_library_folder}")
install(TARGETS weft-tool)
