// A library whose constructor has the application run some OpenCL, while the dynamic linker holds its lock.
extern "C" void run_in_constructor();

namespace {

[[gnu::constructor]] void construct() { run_in_constructor(); }

}  // namespace
