#include <llvm/Analysis/AliasAnalysis.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>

#include <map>

#include "compiler/cpu/analysis/scattered.h"
#include "compiler/cpu/plan/passes.h"
#include "compiler/ir/primitives.h"

namespace weft {

using namespace llvm;

namespace {

constexpr unsigned most_joined = 4;
constexpr unsigned most_joined_bytes = 16;
// Limits on the search, which keep compile time linear in a long block.
constexpr size_t open_rows = 12;
constexpr unsigned farthest_move = 400;

/// Loads or stores of one type in one block, keyed by their distance in bytes from the first.
struct Neighbours {
  Instruction* first;
  std::map<int64_t, Instruction*> accesses;
};

std::vector<Neighbours> find_neighbours(BasicBlock& block, const Divergence& divergence,
                                        ScalarEvolution& evolution) {
  std::vector<Neighbours> rows;
  const auto address = [&](Instruction& access) {
    return evolution.getSCEV(getLoadStorePointerOperand(&access));
  };
  for (Instruction& access : block) {
    if (!is_scattered_scalar(access, divergence)) continue;
    const auto admits = [&](Neighbours& row) {
      if (row.first->getOpcode() != access.getOpcode() ||
          getLoadStoreType(row.first) != getLoadStoreType(&access) ||
          getLoadStoreAddressSpace(row.first) != getLoadStoreAddressSpace(&access))
        return false;
      const auto* distance =
          dyn_cast<SCEVConstant>(evolution.getMinusSCEV(address(access), address(*row.first)));
      return distance && distance->getAPInt().isSignedIntN(32) &&
             row.accesses.emplace(distance->getAPInt().getSExtValue(), &access).second;
    };
    if (none_of(reverse(MutableArrayRef(rows).take_back(open_rows)), admits))
      rows.push_back({&access, {{0, &access}}});
  }
  return rows;
}

/// A run of accesses to consecutive elements, in order of address.
class Run {
 public:
  explicit Run(ArrayRef<Instruction*> accesses)
      : accesses_(accesses), is_load_(isa<LoadInst>(accesses.front())) {
    place_ = *min_element(accesses,
                          [&](auto* a, auto* b) { return is_load_ ? a->comesBefore(b) : b->comesBefore(a); });
  }

  /// True if alias analysis allows moving the loads up to the first of them, or the stores down to the last.
  bool can_join(AAResults& aliases) const {
    return all_of(accesses_, [&](Instruction* access) {
      const MemoryLocation location = MemoryLocation::get(access);
      unsigned distance = 0;
      for (Instruction* passed = access; passed != place_;) {
        passed = is_load_ ? passed->getPrevNode() : passed->getNextNode();
        if (++distance > farthest_move) return false;
        if (is_contained(accesses_, passed) || !passed->mayReadOrWriteMemory()) continue;
        const ModRefInfo effect = aliases.getModRefInfo(passed, location);
        if (isa<CallInst>(passed) || (is_load_ ? isModSet(effect) : isModOrRefSet(effect))) return false;
      }
      return true;
    });
  }

  void join() {
    IRBuilder<> builder(place_);
    Type* element = getLoadStoreType(place_);
    auto* vector = FixedVectorType::get(element, accesses_.size());
    // Up to 64 bits are accessed as one integer, which needs only one gather.
    const uint64_t bits = vector->getPrimitiveSizeInBits();
    Type* moved = bits <= 64 ? builder.getIntNTy(bits) : static_cast<Type*>(vector);
    const int64_t before = find(accesses_, place_) - accesses_.begin();
    Value* start = builder.CreateGEP(element, getLoadStorePointerOperand(place_),
                                     ConstantInt::getSigned(size_type(builder), -before));
    const Align alignment =
        commonAlignment(getLoadStoreAlignment(accesses_.front()), bits / 8 / accesses_.size());
    if (is_load_) {
      Value* all = builder.CreateBitCast(builder.CreateAlignedLoad(moved, start, alignment), vector);
      for (auto [index, load] : enumerate(accesses_))
        load->replaceAllUsesWith(builder.CreateExtractElement(all, index));
    } else {
      Value* all = PoisonValue::get(vector);
      // Freeze each element, so that a poison one does not poison the whole integer.
      for (auto [index, store] : enumerate(accesses_))
        all = builder.CreateInsertElement(all, builder.CreateFreeze(store->getOperand(0)), index);
      builder.CreateAlignedStore(builder.CreateBitCast(all, moved), start, alignment);
    }
    for (Instruction* access : accesses_) access->eraseFromParent();
  }

 private:
  ArrayRef<Instruction*> accesses_;
  bool is_load_;
  Instruction* place_;
};

bool join_runs(const Neighbours& row, AAResults& aliases) {
  bool joined = false;
  const unsigned bytes = getLoadStoreType(row.first)->getScalarSizeInBits() / 8;
  for (auto next = row.accesses.begin(); next != row.accesses.end();) {
    SmallVector<Instruction*> run;
    for (auto other = next; other != row.accesses.end() &&
                            other->first - next->first == static_cast<int64_t>(run.size() * bytes) &&
                            run.size() < std::min(most_joined, most_joined_bytes / bytes);
         ++other)
      run.push_back(other->second);
    run.resize(bit_floor(run.size()));
    while (run.size() > 1 && !Run(run).can_join(aliases)) run.resize(run.size() / 2);
    if (run.size() > 1) Run(run).join();
    joined |= run.size() > 1;
    std::advance(next, run.size());
  }
  return joined;
}

}  // namespace

bool join_accesses(Function& item, const Gang& gang, Optimizer& optimizer) {
  bool joined = false;
  optimizer.with_analyses([&](FunctionAnalysisManager& analyses) {
    const Divergence divergence = Divergence::within_gang(item, gang);
    std::vector<Neighbours> rows;
    for (BasicBlock& block : item)
      append_range(rows,
                   find_neighbours(block, divergence, analyses.getResult<ScalarEvolutionAnalysis>(item)));
    for (const Neighbours& row : rows) joined |= join_runs(row, analyses.getResult<AAManager>(item));
  });
  return joined;
}

}  // namespace weft
