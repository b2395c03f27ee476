// Fuzzes the decoding of compiler requests, replies and trace records.
#include "fuzzer.h"
#include "protocol/messages.h"
#include "protocol/trace.h"

namespace weft::fuzz {
namespace {

template <class Message>
void try_as(ByteView bytes) {
  Bytes again;
  try {
    again = encode(decode<Message>(bytes));
  } catch (const MalformedMessage&) {
    return;
  }
  insist(again.size() == bytes.size() && encode(decode<Message>(again)) == again,
         "a message survives the wire");
}

}  // namespace

void try_input(ByteView input) {
  try_as<Request>(input);
  try_as<Reply>(input);
  try_as<TraceRecord>(input);
}

}  // namespace weft::fuzz
