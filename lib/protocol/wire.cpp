#include "protocol/wire.h"

namespace weft {

void WireWriter::write_integer(uint64_t value, size_t size) {
  for (size_t i = 0; i < size; ++i) bytes_.push_back(static_cast<uint8_t>(value >> (8 * i)));
}

void WireWriter::write_block(ByteView block) {
  write(uint64_t{block.size()});
  bytes_.insert(bytes_.end(), block.begin(), block.end());
}

void WireReader::expect_end() const {
  if (!rest_.empty()) throw MalformedMessage("there are bytes after the end");
}

void WireReader::read(std::string& text) { text = text_of(consume(read_integer(sizeof(uint64_t)))); }

void WireReader::read(Bytes& bytes) {
  const ByteView block = consume(read_integer(sizeof(uint64_t)));
  bytes.assign(block.begin(), block.end());
}

uint64_t WireReader::read_integer(size_t size) {
  const ByteView bytes = consume(size);
  uint64_t value = 0;
  for (size_t i = 0; i < size; ++i) value |= uint64_t{bytes[i]} << (8 * i);
  return value;
}

ByteView WireReader::consume(uint64_t size) {
  if (size > rest_.size()) throw MalformedMessage("the data is cut short");
  const ByteView head = rest_.first(static_cast<size_t>(size));
  rest_ = rest_.subspan(head.size());
  return head;
}

}  // namespace weft
