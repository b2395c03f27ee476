// Serialises the protocol's structs, in the same format on every host.
//
// Integers are little-endian and as wide as their type. Strings and vectors start with a 64-bit count, and
// variants with an 8-bit index. A struct lists its members once, in order, with WEFT_FIELDS.
#pragma once

#include <array>
#include <optional>
#include <stdexcept>
#include <string>
#include <tuple>
#include <type_traits>
#include <utility>
#include <variant>

#include "support/bytes.h"
#include "support/fields.h"

namespace weft {

/// Thrown for bytes that are truncated, too long or invalid.
struct MalformedMessage : std::runtime_error {
  using std::runtime_error::runtime_error;
};

template <class T>
concept WireScalar = std::is_integral_v<T> || std::is_enum_v<T>;

template <class T>
concept WireStruct = requires(T value) { value.fields(); };

class WireWriter {
 public:
  Bytes take() { return std::move(bytes_); }

  void write(const std::string& text) { write_block(bytes_of(text)); }
  void write(const Bytes& bytes) { write_block(bytes); }

  template <WireScalar T>
  void write(T value) {
    write_integer(static_cast<uint64_t>(value), sizeof value);
  }
  template <WireStruct T>
  void write(const T& value) {
    std::apply([&](const auto&... field) { (write(field), ...); }, value.fields());
  }
  template <class T, size_t N>
  void write(const std::array<T, N>& items) {
    for (const T& item : items) write(item);
  }
  template <class T>
  void write(const std::vector<T>& items) {
    write(uint64_t{items.size()});
    for (const T& item : items) write(item);
  }
  template <class T>
  void write(const std::optional<T>& value) {
    write(value.has_value());
    if (value) write(*value);
  }
  template <class... T>
  void write(const std::variant<T...>& value) {
    write(static_cast<uint8_t>(value.index()));
    std::visit([&](const auto& held) { write(held); }, value);
  }

 private:
  void write_integer(uint64_t value, size_t size);
  void write_block(ByteView block);

  Bytes bytes_;
};

/// Every read throws MalformedMessage instead of reading past the end.
class WireReader {
 public:
  explicit WireReader(ByteView bytes) : rest_(bytes) {}

  void expect_end() const;

  void read(std::string& text);
  void read(Bytes& bytes);

  template <WireScalar T>
  void read(T& value) {
    value = static_cast<T>(read_integer(sizeof value));
  }
  template <WireStruct T>
  void read(T& value) {
    std::apply([&](auto&... field) { (read(field), ...); }, value.fields());
  }
  template <class T, size_t N>
  void read(std::array<T, N>& items) {
    for (T& item : items) read(item);
  }
  template <class T>
  void read(std::vector<T>& items) {
    for (uint64_t count = read_integer(sizeof count); count > 0; --count) read(items.emplace_back());
  }
  template <class T>
  void read(std::optional<T>& value) {
    if (read_integer(1) != 0) read(value.emplace(T{}));
  }
  template <class... T>
  void read(std::variant<T...>& value) {
    const uint64_t index = read_integer(1);
    if (index >= sizeof...(T)) throw MalformedMessage("unknown kind of message");
    uint64_t candidate = 0;
    ((candidate++ == index ? read(value.template emplace<T>()) : void()), ...);
  }

 private:
  uint64_t read_integer(size_t size);
  ByteView consume(uint64_t size);

  ByteView rest_;
};

template <class T>
Bytes encode(const T& value) {
  WireWriter writer;
  writer.write(value);
  return writer.take();
}

template <class T>
T decode(ByteView bytes) {
  T value{};
  WireReader reader(bytes);
  reader.read(value);
  reader.expect_end();
  return value;
}

}  // namespace weft
