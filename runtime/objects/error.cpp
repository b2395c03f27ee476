#include "runtime/objects/error.h"

#include "support/log.h"

namespace weft {
namespace {

constexpr const char* callback_threw = "one of the application's callbacks threw an exception";

}  // namespace

Failure current_failure() noexcept {
  try {
    throw;
  } catch (const Error& error) {
    return {error.code, error.what()};
  } catch (const std::bad_alloc&) {
    return {CL_OUT_OF_HOST_MEMORY, "the host is out of memory"};
  } catch (const std::length_error&) {
    return {CL_OUT_OF_HOST_MEMORY, "a requested size is too large for the host's address space"};
  } catch (const std::exception& error) {
    return {CL_OUT_OF_RESOURCES, error.what()};
  } catch (...) {
    return {CL_OUT_OF_RESOURCES, callback_threw};
  }
}

void log_thrown_callback() noexcept {
  if (settings().log != LogLevel::off) write_log(callback_threw);
}

}  // namespace weft
