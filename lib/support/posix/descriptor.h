#pragma once

#include <sys/resource.h>
#include <unistd.h>

#include <cerrno>
#include <string>
#include <system_error>
#include <utility>

#include "support/bytes.h"

namespace weft {

[[noreturn]] inline void throw_errno(const std::string& what, int code = errno) {
  throw std::system_error(code, std::generic_category(), what);
}

/// Retries a system call while it fails with EINTR.
template <class Call>
auto uninterrupted(Call call) {
  auto result = call();
  while (result < 0 && errno == EINTR) result = call();
  return result;
}

/// Owns a file descriptor. A negative number means none.
class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor() {
    if (number_ >= 0) close(number_);
  }

  int number() const { return number_; }
  explicit operator bool() const { return number_ >= 0; }

  bool write_all(ByteView bytes) const {
    while (!bytes.empty()) {
      const ssize_t count = uninterrupted([&] { return write(number_, bytes.data(), bytes.size()); });
      if (count <= 0) return false;
      bytes = bytes.subspan(count);
    }
    return true;
  }

  /// Like write_all, for an empty file. Fails with EFBIG where exceeding RLIMIT_FSIZE would raise SIGXFSZ.
  bool fill(ByteView contents) const {
    rlimit limit{};
    if (getrlimit(RLIMIT_FSIZE, &limit) != 0 || contents.size() <= limit.rlim_cur) return write_all(contents);
    errno = EFBIG;
    return false;
  }

 private:
  int number_;
};

}  // namespace weft
