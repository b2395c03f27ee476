#include "evaluator.h"

#include <algorithm>
#include <map>

namespace weft::generator {

/// The arrays, with enough of each byte's history to find races.
class Memory {
 public:
  explicit Memory(const Program& program) : arrays_(program.arrays), bytes_(arrays_.size()) {
    for (size_t i = 0; i < arrays_.size(); ++i)
      for (const uint8_t value : arrays_[i].initial) bytes_[i].push_back({.value = value, .defined = true});
  }

  void start_group(int items) {
    group_start_ = ++interval_;
    for (size_t i = 0; i < arrays_.size(); ++i) {
      const int copies = arrays_[i].kind == Array::private_variable ? items : 1;
      if (arrays_[i].initial.empty()) bytes_[i].assign(copies * arrays_[i].bytes, {});
    }
  }
  void pass_barrier() { ++interval_; }

  /// `actor` is the work-item's linear local id, or negative for an atomic update.
  uint8_t read(Address address, int actor) {
    Byte& byte = find(address, actor);
    if (!byte.defined) throw Undefined("an uninitialised read of " + arrays_[address.array].name);
    check_order(byte.written, actor, address);
    if (!is_ordered(byte.read, actor))
      byte.read.actor = several_actors;
    else
      byte.read = {interval_, actor};
    return byte.value;
  }

  void write(Address address, int actor, uint8_t value) {
    Byte& byte = find(address, actor);
    check_order(byte.written, actor, address);
    check_order(byte.read, actor, address);
    byte = {.value = value, .defined = true, .written = {interval_, actor}};
  }

  std::vector<std::vector<uint8_t>> contents() const {
    std::vector<std::vector<uint8_t>> result(bytes_.size());
    for (size_t i = 0; i < bytes_.size(); ++i)
      for (const Byte& byte : bytes_[i]) result[i].push_back(byte.value);
    return result;
  }

 private:
  static constexpr int several_actors = most_group_items;

  struct Touch {
    int interval = 0;  ///< Between two barriers of one group. Zero is before the launch.
    int actor = 0;
  };
  struct Byte {
    uint8_t value = 0;
    bool defined = false;
    Touch written;
    Touch read;
  };

  Byte& find(Address address, int actor) {
    const Array& array = arrays_[address.array];
    if (address.offset < 0 || address.offset >= array.bytes)
      throw Undefined("an access outside " + array.name);
    const int copy = array.kind == Array::private_variable ? actor : 0;
    return bytes_[address.array][copy * array.bytes + address.offset];
  }

  bool is_ordered(Touch earlier, int actor) const {
    if (earlier.interval == 0 || (actor < 0 && earlier.actor == actor)) return true;
    return earlier.interval >= group_start_ && (earlier.interval < interval_ || earlier.actor == actor);
  }
  void check_order(Touch earlier, int actor, Address address) const {
    if (!is_ordered(earlier, actor)) throw Undefined("a race on " + arrays_[address.array].name);
  }

  const std::vector<Array>& arrays_;
  std::vector<std::vector<Byte>> bytes_;
  int interval_ = 0;
  int group_start_ = 0;
};

namespace {

Value load_as(int actor, Memory& memory, Address address, Type type) {
  Value value{};
  for (int lane = 0; lane < type.lanes; ++lane) {
    uint64_t bits = 0;
    for (int shift = 0; shift < type.bits; shift += 8, ++address.offset)
      bits |= uint64_t{memory.read(address, actor)} << shift;
    value[lane] = type.wrap(bits);
  }
  return value;
}

void store_as(int actor, Memory& memory, Address address, Type type, const Value& value) {
  for (int lane = 0; lane < type.lanes; ++lane)
    for (int shift = 0; shift < type.bits; shift += 8, ++address.offset)
      memory.write(address, actor, value[lane] >> shift);
}

template <class Body>
void for_each_point(const std::array<uint64_t, 3>& size, Body body) {
  for (uint64_t z = 0; z < size[2]; ++z)
    for (uint64_t y = 0; y < size[1]; ++y)
      for (uint64_t x = 0; x < size[0]; ++x) body(std::array{x, y, z});
}

class Evaluation {
 public:
  Evaluation(const Program& program, const Launch& launch)
      : program_(program), launch_(launch), memory_(program) {
    for (size_t i = 0; i < program.steps.size(); ++i)
      if (const std::optional<Label> label = program.steps[i].label) positions_[*label] = i;
  }

  std::vector<std::vector<uint8_t>> run() {
    for_each_point({launch_.groups(0), launch_.groups(1), launch_.groups(2)},
                   [&](const std::array<uint64_t, 3>& group_id) { run_group(group_id); });
    return memory_.contents();
  }

 private:
  void run_group(const std::array<uint64_t, 3>& group_id) {
    Item first(program_, launch_, memory_);
    first.group_id = group_id;
    for (int d = 0; d < 3; ++d)
      first.local_size[d] = std::min(launch_.local[d], launch_.global[d] - group_id[d] * launch_.local[d]);
    first.jump(program_.entry);
    std::vector<Item> items;
    for_each_point(first.local_size, [&](const auto& id) { items.emplace_back(first).local_id = id; });

    memory_.start_group(items.size());
    while (run_to_barrier(items)) memory_.pass_barrier();
  }

  /// Returns whether any work-item is left. As Weft promises, those that have finished hold nobody up.
  bool run_to_barrier(std::vector<Item>& items) const {
    const Item* waiting = nullptr;
    for (Item& item : items) {
      if (item.state == Item::State::at_barrier) item.state = Item::State::running;
      while (item.state == Item::State::running) take_step(item);
      if (item.state == Item::State::finished) continue;
      if (waiting && (waiting->next_step != item.next_step || waiting->callers != item.callers))
        throw Undefined("work-items at different barriers");
      waiting = &item;
    }
    return waiting != nullptr;
  }

  void take_step(Item& item) const {
    if (item.target) item.next_step = positions_.at(*item.target);
    item.target.reset();
    const Step& step = program_.steps[item.next_step++];
    if (step.action) step.action(item);
  }

  const Program& program_;
  const Launch& launch_;
  Memory memory_;
  std::map<Label, size_t> positions_;
};

}  // namespace

Value Item::load(Address address, Type type) { return load_as(local_linear_id(), memory_, address, type); }

void Item::store(Address address, Type type, const Value& value) {
  store_as(local_linear_id(), memory_, address, type, value);
}

int64_t Item::update(Address address, Type type, int kind, const std::function<int64_t(int64_t)>& change) {
  const int64_t old = load_as(-1 - kind, memory_, address, type)[0];
  store_as(-1 - kind, memory_, address, type, {change(old)});
  return old;
}

void Item::leave_function() {
  if (callers.empty()) {
    state = State::finished;
    return;
  }
  next_step = callers.back();
  callers.pop_back();
}

std::vector<std::vector<uint8_t>> evaluate(const Program& program, const Launch& launch) {
  return Evaluation(program, launch).run();
}

}  // namespace weft::generator
