#include "failures.h"

#include <dlfcn.h>
#include <pthread.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <filesystem>

using namespace weft::test::failures;

#pragma GCC visibility push(default)
// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming,readability-inconsistent-declaration-parameter-name)
extern "C" {

#if !WEFT_SANITIZED
void* __libc_malloc(size_t size);

void* malloc(size_t size) noexcept {
  const long left = allocations_left < 0 ? -1 : allocations_left.fetch_sub(1);
  if (left != 0) return __libc_malloc(size);
  errno = ENOMEM;
  return nullptr;
}

int pthread_create(pthread_t* thread, const pthread_attr_t* attributes, void* (*run)(void*),
                   void* data) noexcept {
  static const auto real = reinterpret_cast<decltype(&pthread_create)>(dlsym(RTLD_NEXT, "pthread_create"));
  return refuses_threads ? EAGAIN : real(thread, attributes, run, data);
}
#endif

ssize_t write(int file, const void* bytes, size_t size) {
  const bool dies =
      dies_in_a_write &&
      std::filesystem::read_symlink("/proc/self/fd/" + std::to_string(file)).stem().extension() == ".weft";
  const ssize_t count = syscall(SYS_write, file, bytes, dies ? size / 2 : size);
  if (dies) std::raise(SIGKILL);
  return count;
}

}  // extern "C"
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming,readability-inconsistent-declaration-parameter-name)
#pragma GCC visibility pop
