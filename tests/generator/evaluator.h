// The oracle: runs a program's steps for one work-item at a time, from barrier to barrier.
#pragma once

#include <stdexcept>

#include "program.h"

namespace weft::generator {

/// The program has no single right result: it races, say, or reads what nobody wrote.
struct Undefined : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct Address {
  int64_t array = 0;
  int64_t offset = 0;
};

class Memory;

/// One work-item, as its steps see it.
class Item {
 public:
  enum class State { running, at_barrier, finished };

  Item(const Program& program, const Launch& launch, Memory& memory)
      : launch(launch), variables(program.variable_count), memory_(memory) {}

  uint64_t global_id(int dimension) const {
    return launch.offset[dimension] + group_id[dimension] * launch.local[dimension] + local_id[dimension];
  }
  int64_t local_linear_id() const {
    return (local_id[2] * local_size[1] + local_id[1]) * local_size[0] + local_id[0];
  }
  int64_t group_items() const { return local_size[0] * local_size[1] * local_size[2]; }

  Value load(Address address, Type type);
  void store(Address address, Type type, const Value& value);
  /// Returns the old value. Updates of one `kind` commute, and so do not race with each other.
  int64_t update(Address address, Type type, int kind, const std::function<int64_t(int64_t)>& change);

  void jump(Label label) { target = label; }
  void call(Label label) {
    callers.push_back(next_step);
    jump(label);
  }
  void leave_function();

  const Launch& launch;
  std::array<uint64_t, 3> group_id{};
  std::array<uint64_t, 3> local_id{};
  std::array<uint64_t, 3> local_size{};
  std::vector<Value> variables;

  State state = State::running;
  size_t next_step = 0;
  std::optional<Label> target;
  std::vector<size_t> callers;

 private:
  Memory& memory_;
};

/// What each of the program's arrays holds after the launch. Only those of buffers mean anything.
std::vector<std::vector<uint8_t>> evaluate(const Program& program, const Launch& launch);

}  // namespace weft::generator
