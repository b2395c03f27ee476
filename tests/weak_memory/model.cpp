#include "model.h"

#include <relacy/relacy.hpp>

#include <cstring>
#include <map>
#include <sstream>

namespace weft::test {
namespace {

/// Relacy's view of memory, in words of four bytes. A wider atomic object is its first word.
class Memory {
 public:
  void access(const void* address, size_t size, bool writes) {
    for (uintptr_t word = word_of(address); word * 4 < reinterpret_cast<uintptr_t>(address) + size; ++word) {
      // A word that nothing has written is constant.
      if (writes)
        plain_[word]($).store(0);
      else if (plain_.contains(word))
        plain_[word]($).load();
    }
  }

  /// Gives each word that the set-up has written an atomic twin, with its current value.
  void end_set_up() {
    for (const auto& [word, unused] : plain_) {
      uint64_t value = 0;
      std::memcpy(&value, reinterpret_cast<void*>(word * 4), word % 2 == 0 ? 8 : 4);
      atomics_[word].store(value, rl::mo_relaxed, $);
    }
    is_set_up_ = true;
  }

  /// An atomic access in the set-up counts as a write.
  template <class T>
  rl::atomic<uint64_t>& atomic_at(const T* address) {
    if (is_set_up_) return atomics_.at(word_of(address));
    access(address, sizeof *address, true);
    atomics_[word_of(address)].store(*address, rl::mo_relaxed, $);
    return atomics_[word_of(address)];
  }

 private:
  static uintptr_t word_of(const void* address) { return reinterpret_cast<uintptr_t>(address) / 4; }

  std::map<uintptr_t, rl::var<int>> plain_;
  std::map<uintptr_t, rl::atomic<uint64_t>> atomics_;
  bool is_set_up_ = false;
};

const Scenario* current_scenario = nullptr;
Memory* memory = nullptr;

struct Execution : rl::test_suite<Execution, model_threads>, Memory {
  void before() {  // NOLINT(bugprone-derived-method-shadowing-base-method): Relacy calls it statically.
    memory = this;
    current_scenario->set_up();
    end_set_up();
  }
  static void thread(unsigned index) { current_scenario->run(index); }
  static void after() {
    const bool is_right = current_scenario->check();
    memory = nullptr;
    RL_ASSERT(is_right);
  }
};

rl::memory_order order_of(int order) {
  constexpr rl::memory_order orders[] = {rl::mo_relaxed, rl::mo_consume, rl::mo_acquire,
                                         rl::mo_release, rl::mo_acq_rel, rl::mo_seq_cst};
  return orders[order];
}

void access(const void* address, size_t size, bool writes) {
  if (memory != nullptr) memory->access(address, size, writes);
}

template <class T>
T load(const T* address, int order) {
  return memory->atomic_at(address).load(order_of(order), $);
}

/// Real memory gets the last store, for Scenario::check.
template <class T>
void store(T* address, T value, int order) {
  memory->atomic_at(address).store(value, order_of(order), $);
  *address = value;
}

template <class T>
T exchange(T* address, T value, int order) {
  const T before = memory->atomic_at(address).exchange(value, order_of(order), $);
  *address = value;
  return before;
}

template <class T>
T add(T* address, T step, int order) {
  const T before = memory->atomic_at(address).fetch_add(step, order_of(order), $);
  *address = before + step;
  return before;
}

template <class T>
T compare_exchange(T* address, T expected, T value, int order, int failure_order) {
  uint64_t found = expected;
  // A narrow object's twin has other bits above it.
  while (!memory->atomic_at(address).compare_exchange_strong(found, value, order_of(order), $,
                                                             order_of(failure_order), $)) {
    if (static_cast<T>(found) != expected) return found;
  }
  *address = value;
  return expected;
}

}  // namespace

std::string explore(const Scenario& scenario) {
  std::ostringstream ignored;
  ignored.setstate(std::ios::badbit);
  rl::test_params parameters;
  parameters.iteration_count = 5000;
  parameters.execution_depth_limit = 100'000;
  parameters.output_stream = parameters.progress_stream = &ignored;
  current_scenario = &scenario;
  rl::simulate<Execution>(parameters);
  memory = nullptr;
  return parameters.test_result == rl::test_result_success ? "" : rl::test_result_str(parameters.test_result);
}

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): ThreadSanitizer chooses these
// names.
extern "C" {

#define PLAIN(kind, bytes)                                                          \
  void __tsan_##kind##read##bytes(void* address) { access(address, bytes, false); } \
  void __tsan_##kind##write##bytes(void* address) { access(address, bytes, true); }
#define ALL_PLAIN(kind) PLAIN(kind, 1) PLAIN(kind, 2) PLAIN(kind, 4) PLAIN(kind, 8) PLAIN(kind, 16)
ALL_PLAIN()
ALL_PLAIN(unaligned_)

// NOLINTBEGIN(bugprone-macro-parentheses): T is a type.
#define ATOMICS(bits, T)                                                                             \
  T __tsan_atomic##bits##_load(T* at, int order) { return load(at, order); }                         \
  void __tsan_atomic##bits##_store(T* at, T value, int order) { store(at, value, order); }           \
  T __tsan_atomic##bits##_exchange(T* at, T value, int order) { return exchange(at, value, order); } \
  T __tsan_atomic##bits##_fetch_add(T* at, T step, int order) { return add(at, step, order); }       \
  T __tsan_atomic##bits##_fetch_sub(T* at, T step, int order) { return add<T>(at, -step, order); }   \
  T __tsan_atomic##bits##_compare_exchange_val(T* at, T expected, T value, int order, int failure) { \
    return compare_exchange(at, expected, value, order, failure);                                    \
  }
// NOLINTEND(bugprone-macro-parentheses)
ATOMICS(32, uint32_t)
ATOMICS(64, uint64_t)
uint8_t __tsan_atomic8_load(const uint8_t* guard, int) { return *guard; }  // Of a static variable.

void __tsan_atomic_thread_fence(int order) { rl::atomic_thread_fence(order_of(order), $); }
void __tsan_atomic_signal_fence(int) {}

void* __tsan_memset(void* to, int byte, size_t size) {
  access(to, size, true);
  return std::memset(to, byte, size);
}
void* __tsan_memmove(void* to, const void* from, size_t size) {
  access(from, size, false);
  access(to, size, true);
  return std::memmove(to, from, size);
}
void* __tsan_memcpy(void* to, const void* from, size_t size) { return __tsan_memmove(to, from, size); }

void __tsan_vptr_read(void*) {}
void __tsan_vptr_update(void*, void*) {}
void __tsan_func_entry(void*) {}
void __tsan_func_exit() {}
void __tsan_init() {}
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

}  // namespace weft::test
