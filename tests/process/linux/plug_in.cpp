// A library whose constructor makes the application call OpenCL while the dynamic linker holds its lock.
extern "C" void run_in_constructor();

namespace {

[[gnu::constructor]] void construct() { run_in_constructor(); }

}  // namespace
