#include "compiler/vulkan/emit/structurize.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/Transforms/Utils/Local.h>

#include <map>

#include "compiler/ir/control_flow.h"
#include "compiler/ir/editing.h"

namespace weft::vulkan {

using namespace llvm;

namespace {

struct Edge {
  BasicBlock* source;
  unsigned successor;

  BasicBlock* target() const { return source->getTerminator()->getSuccessor(successor); }
  void lead_to(BasicBlock* block) const { source->getTerminator()->setSuccessor(successor, block); }
};

SmallVector<Edge, 2> edges_from(BasicBlock* block) {
  SmallVector<Edge, 2> edges;
  for (unsigned i = 0; i < succ_size(block); ++i) edges.push_back({block, i});
  return edges;
}

/// Works on a function without phis.
class Structurizer {
 public:
  Structurizer(Function& function, SmallVectorImpl<AllocaInst*>& variables)
      : function_(function), variables_(variables), builder_(function.getContext()) {}

  Constructs run() {
    LoopInfo loops{DominatorTree(function_)};
    SmallVector<BasicBlock*> headers;
    const SmallVector<Loop*, 4> outer_first = loops.getLoopsInPreorder();
    for (Loop* loop : reverse(outer_first)) headers.push_back(shape_loop(*loop, loops));
    for (BasicBlock* block : ReversePostOrderTraversal<Function*>(&function_))
      ranks_.try_emplace(block, ranks_.size());

    for (BasicBlock* header : headers) {
      const Construct loop = constructs_.at(header);
      regions_.push_back({header->getSingleSuccessor(), loop.latch, loop.merge});
    }
    regions_.push_back({&function_.getEntryBlock()});
    while (!regions_.empty()) shape_region(regions_.pop_back_val());
    return std::move(constructs_);
  }

 private:
  /// Blocks that are entered only at `first`, and left only for `stop`, for `exit` or by returning. An inner
  /// loop counts as an edge to its merge block.
  struct Region {
    BasicBlock* first;
    BasicBlock* stop = nullptr;
    BasicBlock* exit = nullptr;  ///< The merge block of the innermost loop.
  };

  /// The blocks of a region that one edge dominates.
  struct Arm {
    BasicBlock* first;
    SmallVector<Edge> onward;  ///< The edges to the rest of the region, or to its stop.
    size_t size = 0;
  };

  /// Where the work-items that have reached a merge block go next.
  struct Dispatch {
    std::map<size_t, BasicBlock*> targets;  ///< By rank.
    AllocaInst* choice = nullptr;           ///< Holds the target's rank, if there are several.
  };

  BasicBlock* new_block(const Twine& name, BasicBlock* successor = nullptr) {
    BasicBlock* block = BasicBlock::Create(function_.getContext(), name, &function_);
    if (successor) BranchInst::Create(successor, block);
    return block;
  }

  BasicBlock* split(const Edge& edge) {
    BasicBlock* middle = new_block("edge", edge.target());
    edge.lead_to(middle);
    return middle;
  }

  AllocaInst* new_choice() {
    return variables_.emplace_back(allocate(function_, builder_.getInt32Ty(), "to"));
  }

  /// Ends the edge at `merge`, having set `choice` to `number`.
  void reroute(Edge edge, BasicBlock* merge, AllocaInst* choice, size_t number) {
    if (choice && succ_size(edge.source) > 1) edge = {split(edge), 0};
    edge.lead_to(merge);
    builder_.SetInsertPoint(edge.source->getTerminator());
    if (choice) builder_.CreateStore(builder_.getInt32(number), choice);
  }

  void branch_if_chosen(BasicBlock* block, AllocaInst* choice, size_t number, BasicBlock* chosen,
                        BasicBlock* other) {
    builder_.SetInsertPoint(block);
    builder_.CreateCondBr(
        builder_.CreateICmpEQ(builder_.CreateLoad(builder_.getInt32Ty(), choice), builder_.getInt32(number)),
        chosen, other);
  }

  /// Gives a loop an empty preheader, header and latch, and one block that all its exits lead to. Inner loops
  /// must have theirs. Returns the header.
  BasicBlock* shape_loop(Loop& loop, LoopInfo& loops) {
    const auto last_old = function_.back().getIterator();
    BasicBlock* body = loop.getHeader();
    const SmallSetVector<BasicBlock*, 4> sources(pred_begin(body), pred_end(body));
    BasicBlock* header = new_block("loop", body);
    BasicBlock* preheader = new_block("preheader", header);
    BasicBlock* latch = new_block("latch", header);
    for (BasicBlock* source : sources)
      source->getTerminator()->replaceSuccessorWith(body, loop.contains(source) ? latch : preheader);

    SmallVector<Edge> exits;
    SetVector<BasicBlock*> targets;
    for (BasicBlock* block : loop.blocks()) {
      for (const Edge& edge : edges_from(block)) {
        if (edge.target() == latch || loop.contains(edge.target())) continue;
        exits.push_back(edge);
        targets.insert(edge.target());
      }
    }
    BasicBlock* merge = new_block("after_loop");
    AllocaInst* choice = targets.size() > 1 ? new_choice() : nullptr;
    for (const Edge& edge : exits)
      reroute(edge, merge, choice, find(targets, edge.target()) - targets.begin());
    if (exits.empty()) {
      // An endless loop gets an exit that is never taken.
      BasicBlock* guard = split({header, 0});
      guard->getTerminator()->eraseFromParent();
      BranchInst::Create(body, merge, builder_.getTrue(), guard);
      ReturnInst::Create(function_.getContext(), merge);
    }
    BasicBlock* test = merge;
    for (const auto [i, target] : enumerate(targets)) {
      if (i + 1 == targets.size()) {
        BranchInst::Create(target, test);
      } else {
        BasicBlock* next = new_block("other_exits");
        branch_if_chosen(std::exchange(test, next), choice, i, target, next);
      }
    }
    if (Loop* outer = loop.getParentLoop()) {
      for (BasicBlock& block : make_range(std::next(last_old), function_.end()))
        outer->addBasicBlockToLoop(&block, loops);
    }
    constructs_[header] = {merge, latch};
    return header;
  }

  /// Skips the loops that directly follow a block.
  BasicBlock* past_loops(BasicBlock* block) const {
    while (constructs_.lookup(block->getSingleSuccessor()).latch)
      block = constructs_.at(block->getSingleSuccessor()).merge;
    return block;
  }

  /// `waiting` are blocks that have further predecessors, whose edges have not been made yet.
  Arm find_arm(BasicBlock* first, const Region& region, const Dispatch& waiting) const {
    SmallVector<Edge> edges;
    DenseMap<BasicBlock*, unsigned> edges_seen;
    SmallPtrSet<BasicBlock*, 16> members;
    for (SmallVector<BasicBlock*> work{first}; !work.empty();) {
      for (const Edge& edge : edges_from(past_loops(work.pop_back_val()))) {
        BasicBlock* target = edge.target();
        if (target == region.exit) continue;
        edges.push_back(edge);
        if (target != region.stop && target->hasNPredecessors(++edges_seen[target]) &&
            !waiting.targets.contains(rank_of(target, region))) {
          members.insert(target);
          work.push_back(target);
        }
      }
    }
    erase_if(edges, [&](const Edge& edge) { return members.contains(edge.target()); });
    return {first, std::move(edges), members.size()};
  }

  /// Orders blocks topologically. Of the new blocks, only a region's stop has several predecessors.
  size_t rank_of(const BasicBlock* block, const Region& region) const {
    return block == region.stop ? INT32_MAX : ranks_.lookup(block);
  }

  void end_arm_at(const Arm& arm, BasicBlock* merge, const Region& region, AllocaInst* choice) {
    for (const Edge& edge : arm.onward) reroute(edge, merge, choice, rank_of(edge.target(), region));
    regions_.push_back({arm.first, merge, region.exit});
  }

  void add_targets(const Arm& arm, const Region& region, Dispatch& dispatch) const {
    for (const Edge& edge : arm.onward) dispatch.targets[rank_of(edge.target(), region)] = edge.target();
  }

  void shape_region(const Region& region) {
    for (BasicBlock* block = region.first; block && block != region.stop && block != region.exit;) {
      block = past_loops(block);
      block = succ_size(block) == 2 ? shape_branch(block, region) : block->getSingleSuccessor();
    }
  }

  /// Returns the block at which the region goes on.
  BasicBlock* shape_branch(BasicBlock* header, const Region& region) {
    SmallVector<Arm, 2> arms;
    for (const Edge& edge : edges_from(header)) {
      BasicBlock* first = edge.target();
      if (first == region.stop || first == region.exit || !first->hasNPredecessors(1)) first = split(edge);
      arms.push_back(find_arm(first, region, {}));
    }
    // After an arm that only breaks or returns, the other need not be nested.
    if (std::pair(arms[1].onward.size(), arms[1].size) < std::pair(arms[0].onward.size(), arms[0].size))
      std::swap(arms[0], arms[1]);
    if (arms[0].onward.empty()) {
      regions_.push_back({arms[0].first, nullptr, region.exit});
      return constructs_[header].merge = arms[1].first;
    }

    Dispatch dispatch;
    for (const Arm& arm : arms) add_targets(arm, region, dispatch);
    if (dispatch.targets.size() > 1) dispatch.choice = new_choice();
    BasicBlock* merge = constructs_[header].merge = new_block("merge");
    for (const Arm& arm : arms) end_arm_at(arm, merge, region, dispatch.choice);
    // Each target but the last becomes the arm of a selection of its own, which may add later targets.
    while (dispatch.targets.size() > 1) {
      const auto [rank, target] = *dispatch.targets.begin();
      dispatch.targets.erase(rank);
      BasicBlock* next = constructs_[merge].merge = new_block("merge");
      branch_if_chosen(std::exchange(merge, next), dispatch.choice, rank, target, next);
      const Arm arm = find_arm(target, region, dispatch);
      add_targets(arm, region, dispatch);
      end_arm_at(arm, next, region, dispatch.choice);
    }
    BranchInst::Create(dispatch.targets.begin()->second, merge);
    return merge;
  }

  Function& function_;
  SmallVectorImpl<AllocaInst*>& variables_;
  IRBuilder<> builder_;
  Constructs constructs_;
  DenseMap<const BasicBlock*, size_t> ranks_;
  SmallVector<Region> regions_;  ///< Those that remain to be shaped.
};

/// Puts each construct's blocks together, before its merge block.
void sort_blocks(Function& function, const Constructs& constructs) {
  SmallPtrSet<BasicBlock*, 32> placed{&function.getEntryBlock()};
  for (SmallVector<BasicBlock*> work{&function.getEntryBlock()}; !work.empty();) {
    BasicBlock* block = work.pop_back_val();
    if (block != &function.back()) block->moveAfter(&function.back());
    const Construct construct = constructs.lookup(block);
    for (BasicBlock* later : {construct.merge, construct.latch})
      if (later && placed.insert(later).second) work.push_back(later);
    for (BasicBlock* successor : reverse(successors(block)))
      if (placed.insert(successor).second) work.push_back(successor);
  }
}

}  // namespace

Constructs structurize(Function& function, Optimizer& optimizer) {
  make_reducible(function);
  optimizer.run(function, "lower-switch");
  for (BasicBlock& block : function) ConstantFoldTerminator(&block);
  removeUnreachableBlocks(function);

  // Edges can move freely while the phis are variables in memory.
  SmallVector<AllocaInst*> variables;
  for (PHINode* phi : find_all<PHINode>(function))
    if (AllocaInst* variable = DemotePHIToStack(phi)) variables.push_back(variable);
  Constructs constructs = Structurizer(function, variables).run();
  restore_dominance(function);
  promote(function, variables);
  sort_blocks(function, constructs);
  return constructs;
}

}  // namespace weft::vulkan
