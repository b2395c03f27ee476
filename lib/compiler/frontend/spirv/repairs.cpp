#include "compiler/frontend/spirv/repairs.h"

#include <llvm/ADT/STLExtras.h>

#include <map>
#include <set>

#include "compiler/frontend/spirv/raw.h"

namespace weft::spirv {
namespace {

/// Sorts a function's blocks so that each follows its dominators.
class BlockOrder {
 public:
  explicit BlockOrder(RawStatements body) {
    while (!body.empty()) {
      const size_t size =
          1 + body.drop_front().take_until([](Words next) { return opcode_in(next) == Op::OpLabel; }).size();
      numbers_[word_at(body[0], 1)] = blocks_.size();
      blocks_.push_back(body.take_front(size));
      body = body.drop_front(size);
    }
  }

  /// Returns the blocks in reverse post-order, followed by the unreachable ones.
  std::vector<RawStatements> sorted() const {
    std::vector<RawStatements> order;
    std::vector<bool> seen(blocks_.size());
    seen[0] = true;
    std::vector path{std::pair(size_t{0}, successors_of(0))};
    while (!path.empty()) {
      auto& [block, left] = path.back();
      if (left.empty()) {
        order.push_back(blocks_[block]);
        path.pop_back();
      } else if (const size_t next = left.pop_back_val(); !seen[next]) {
        seen[next] = true;
        path.emplace_back(next, successors_of(next));
      }
    }
    std::ranges::reverse(order);
    for (size_t block = 0; block < blocks_.size(); ++block)
      if (!seen[block]) order.push_back(blocks_[block]);
    return order;
  }

 private:
  /// Returns the blocks named by every `step`th word from `first` on, or nothing if one of those words is not
  /// a label.
  llvm::SmallVector<size_t> labels_in(Words statement, size_t first, size_t step) const {
    llvm::SmallVector<size_t> found;
    for (size_t index = first; index + 1 < statement.size() + step; index += step) {
      const auto label = numbers_.find(word_at(statement, index));
      if (label == numbers_.end()) return {};
      found.push_back(label->second);
    }
    return found;
  }

  llvm::SmallVector<size_t> successors_of(size_t block) const {
    for (const Words statement : blocks_[block]) {
      if (opcode_in(statement) == Op::OpBranch) return labels_in(statement, 1, 1);
      if (opcode_in(statement) == Op::OpBranchConditional) return labels_in(statement.take_front(4), 2, 1);
      if (opcode_in(statement) != Op::OpSwitch) continue;
      // An OpSwitch case's literal has one or two words.
      const auto narrow = labels_in(statement, 2, 2);
      return narrow.empty() ? labels_in(statement, 2, 3) : narrow;
    }
    return {};
  }

  std::vector<RawStatements> blocks_;
  std::map<Id, size_t> numbers_;
};

/// Appends a phi without its duplicate predecessors. LLVM's phis have an entry for each edge, but SPIR-V's
/// must not.
void append_phi(std::vector<uint32_t>& words, Words phi) {
  const size_t start = words.size();
  llvm::append_range(words, phi.take_front(3));
  std::set<std::pair<Id, Id>> seen;
  for (size_t index = 3; index < phi.size(); index += 2) {
    if (seen.emplace(phi[index], word_at(phi, index + 1)).second)
      llvm::append_range(words, phi.drop_front(index).take_front(2));
  }
  words[start] = first_word(Op::OpPhi, words.size() - start);
}

void append_body(std::vector<uint32_t>& words, RawStatements body) {
  llvm::append_range(words, body[0]);
  for (const Words statement : body)
    if (opcode_in(statement) == Op::OpVariable) llvm::append_range(words, statement);
  for (const RawStatements block : BlockOrder(body).sorted()) {
    for (const Words statement : block.drop_front(block.begin() == body.begin() ? 1 : 0)) {
      if (opcode_in(statement) == Op::OpPhi)
        append_phi(words, statement);
      else if (opcode_in(statement) != Op::OpVariable)
        llvm::append_range(words, statement);
    }
  }
}

/// Before SPIR-V 1.4, an interface lists only inputs.
std::set<Id> interface_variables(RawStatements statements, uint32_t version) {
  constexpr uint32_t version_1_4 = 0x10400;
  std::set<Id> variables;
  for (const Words statement :
       statements.take_until([](Words one) { return opcode_in(one) == Op::OpFunction; })) {
    if (opcode_in(statement) == Op::OpVariable &&
        (version >= version_1_4 || spv::StorageClass{word_at(statement, 3)} == spv::StorageClass::Input))
      variables.insert(word_at(statement, 2));
  }
  return variables;
}

void append_entry_point(std::vector<uint32_t>& words, Words entry, const std::set<Id>& variables) {
  // The entry point's name starts in the fourth word, and ends in the first word whose last byte is zero.
  size_t name_end = 3;
  while (word_at(entry, name_end) >> 24 != 0) ++name_end;
  const size_t length = name_end + 1 + variables.size();
  if (name_end >= entry.size() || length > UINT16_MAX) return llvm::append_range(words, entry);
  words.push_back(first_word(Op::OpEntryPoint, length));
  llvm::append_range(words, entry.slice(1, name_end));
  llvm::append_range(words, variables);
}

}  // namespace

std::vector<uint32_t> without_merges(const std::vector<uint32_t>& words) {
  const std::vector<Words> statements = raw_statements(Words(words).drop_front(header_words));
  if (statements.empty()) return words;
  std::vector<uint32_t> result = Words(words).take_front(header_words);
  bool is_in_block = false;
  for (const Words statement : statements) {
    // The reader attaches a hint to the current block, so a merge anywhere else must still be refused.
    const bool is_merge = llvm::is_contained({Op::OpLoopMerge, Op::OpSelectionMerge}, opcode_in(statement));
    if (!is_merge || !is_in_block) llvm::append_range(result, statement);
    if (opcode_in(statement) == Op::OpLabel || opcode_in(statement) == Op::OpFunctionEnd)
      is_in_block = opcode_in(statement) == Op::OpLabel;
  }
  return result;
}

std::vector<uint32_t> repaired(const std::vector<uint32_t>& words) {
  const std::vector<Words> statements = raw_statements(Words(words).drop_front(header_words));
  if (statements.empty()) return words;
  const std::set<Id> variables = interface_variables(statements, words[1]);

  std::vector<uint32_t> result = Words(words).take_front(header_words);
  for (RawStatements rest = statements; !rest.empty();) {
    RawStatements taken = rest.take_front();
    if (opcode_in(rest[0]) == Op::OpLabel) {
      taken = rest.take_until([](Words one) { return opcode_in(one) == Op::OpFunctionEnd; });
      append_body(result, taken);
    } else if (opcode_in(rest[0]) == Op::OpEntryPoint) {
      append_entry_point(result, rest[0], variables);
    } else {
      llvm::append_range(result, rest[0]);
    }
    rest = rest.drop_front(taken.size());
  }
  return result;
}

}  // namespace weft::spirv
