#include "arrays.h"

#include <climits>

#include "reals.h"

namespace weft::generator {
namespace {

constexpr int several_actors = INT_MAX;

/// SplitMix64's output function. It gives any element of a random sequence without computing the earlier
/// ones.
uint64_t scramble(uint64_t x) {
  x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9;
  x = (x ^ x >> 27) * 0x94d049bb133111eb;
  return x ^ x >> 31;
}

}  // namespace

void append_initial_contents(const Array& array, size_t bytes, Contents& contents) {
  const size_t step = array.element.is_float ? array.element.bytes() : sizeof(uint64_t);
  size_t next = contents.size();
  contents.resize(std::max(next, bytes));
  while (next < bytes && array.kind != Array::scratch) {
    uint64_t bits = scramble(array.seed + next / step * 0x9e3779b97f4a7c15);
    if (array.element.is_float) bits = any_real(array.element, bits);
    for (size_t byte = next % step; byte < step && next < bytes; ++byte) contents[next++] = bits >> 8 * byte;
  }
}

Memory::Memory(const Program& program, const Launch& launch)
    : arrays_(program.arrays), overlapping_(launch.overlapping), storage_(arrays_.size()) {
  // Touch one element of each buffer, because OpenCL forbids empty buffers.
  for (int i = 0; i < std::ssize(arrays_); ++i) {
    const Array& array = arrays_[i];
    const int first = array.kind == Array::scratch ? array.bytes - array.element.bytes() : 0;
    if (array.is_buffer()) locate({i, first}, array.element, 0);
  }
}

void Memory::start_group(int items) {
  group_start_ = ++interval_;
  for (size_t i = 0; i < arrays_.size(); ++i) {
    if (arrays_[i].is_buffer()) continue;
    const int bytes = arrays_[i].bytes * (arrays_[i].kind == Array::private_variable ? items : 1);
    storage_[i].values.resize(bytes);
    storage_[i].history.assign(bytes, {});
  }
}

Value Memory::load(Address address, Type type, int actor) {
  const Address place = locate(address, type, actor);
  const Array& array = arrays_[place.array];
  Storage& storage = storage_[place.array];
  for (int i = 0; i < type.bytes() && array.kind != Array::input; ++i) {
    History& byte = storage.history[place.offset + i];
    if ((!array.is_buffer() || array.starts_uninitialized) && byte.written.interval == 0)
      note_fault("the kernel reads an uninitialised element of " + array.name);
    check_order(byte.written, actor, address);
    if (is_ordered(byte.read, actor))
      byte.read = {interval_, actor};
    else
      byte.read.actor = several_actors;
  }
  Value value{};
  const uint8_t* next = &storage.values[place.offset];
  for (int lane = 0; lane < type.lanes; ++lane) {
    uint64_t bits = 0;
    for (int shift = 0; shift < type.bits; shift += 8) bits |= uint64_t{*next++} << shift;
    value[lane] = type.wrap(bits);
  }
  return value;
}

void Memory::store(Address address, Type type, int actor, const Value& value) {
  if (kind_of(address) == Array::input)
    throw UndefinedBehavior("the kernel stores to the read-only input " + arrays_[address.array].name);
  Address place = locate(address, type, actor);
  Storage& storage = storage_[place.array];
  for (int lane = 0; lane < type.lanes; ++lane) {
    for (int shift = 0; shift < type.bits; shift += 8, ++place.offset) {
      History& byte = storage.history[place.offset];
      check_order(byte.written, actor, address);
      check_order(byte.read, actor, address);
      byte = {.written = {interval_, actor}};
      storage.values[place.offset] = value[lane] >> shift;
    }
  }
}

std::vector<Contents> Memory::buffers() const {
  std::vector<Contents> result(arrays_.size());
  for (size_t i = 0; i < arrays_.size(); ++i) {
    if (!arrays_[i].is_buffer()) continue;
    const size_t alignment = storage_[i].alignment;
    result[i] = storage_[i].values;
    append_initial_contents(arrays_[i], (result[i].size() + alignment - 1) / alignment * alignment,
                            result[i]);
  }
  return result;
}

Address Memory::locate(Address address, Type type, int actor) {
  const Array& named = arrays_[address.array];
  if (address.offset < 0 || address.offset + type.bytes() > named.bytes)
    throw UndefinedBehavior("the kernel makes an out-of-bounds access to " + named.name);
  if (named.kind == Array::private_variable) address.offset += actor * named.bytes;
  if (!named.is_buffer()) return address;

  if (overlapping_ && named.overlaps >= 0) address = {named.overlaps, address.offset + named.origin};
  Storage& storage = storage_[address.array];
  storage.alignment = std::max(storage.alignment, type.bits / 8);
  append_initial_contents(arrays_[address.array], address.offset + type.bytes(), storage.values);
  if (named.kind == Array::output) storage.history.resize(storage.values.size());
  return address;
}

bool Memory::is_ordered(Access earlier, int actor) const {
  if (earlier.interval == 0 || (actor < 0 && earlier.actor == actor)) return true;
  return earlier.interval >= group_start_ && (earlier.interval < interval_ || earlier.actor == actor);
}

void Memory::check_order(Access earlier, int actor, Address address) {
  if (!is_ordered(earlier, actor)) note_fault("the kernel has a data race on " + arrays_[address.array].name);
}

}  // namespace weft::generator
