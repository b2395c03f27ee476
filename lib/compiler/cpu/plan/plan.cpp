#include <llvm/IR/Dominators.h>

#include <map>
#include <numeric>
#include <set>

#include "compiler/cpu/plan/cost.h"
#include "compiler/cpu/plan/passes.h"
#include "compiler/ir/primitives.h"

namespace weft {

using namespace llvm;

namespace {

/// A wider gang takes longer to compile and wastes more lanes at edges, so its estimated gain must be at
/// least this.
constexpr double least_gain = 1.1;
/// Gangs with more machine instructions than this take too long to compile, and overflow the instruction
/// cache.
constexpr double instruction_budget = 3000;
/// Scalar code is chosen only if its estimated gain is this large and it is this short. In a longer kernel,
/// guessed trip counts dominate the estimate, and wrongly choosing scalar code costs far more than wrongly
/// choosing a gang.
constexpr double least_scalar_gain = 1.25;
constexpr double most_scalar_instructions = 80;
// A gang is a rival if its estimate is at most this many times the chosen one's.
constexpr double most_rival_ratio = 1.5;
constexpr double most_promising_ratio = 8;
/// The gain that another lane dimension must promise, since it costs a second compilation.
constexpr double least_exchange_gain = 1.7;
/// A latency-bound loop on wide vector types is still scalarised and widened if it has at most this many
/// instructions.
constexpr size_t most_latency_bound_instructions = 150;
/// The local size in x that is assumed when the real one is not known.
constexpr uint64_t usual_row = 96;
/// How much slower a flat tiling is assumed to be: its ids need divisions, and its accesses are not
/// contiguous.
constexpr double flat_penalty = 2;

bool is_arithmetic(const Instruction& instruction) {
  return isa<BinaryOperator, CallInst, SelectInst>(instruction);
}

/// Returns the ways to tile a work-group with gangs of this width. The first has the longest rows.
SmallVector<Tiling> tilings_of(unsigned width, const PlanRequest& request) {
  const auto [x, y, z] = request.local_size;
  const Tiling one_row{.gang = {.lanes = width}, .local_size = request.local_size};
  if (width == 1) return {one_row};  // Scalar code skips map_ids, so it cannot be flat.
  if (request.is_linear) return {{one_row.gang, request.local_size, x == 0 || (x % width != 0 && y * z > 1)}};
  if (x == 0) return {one_row};

  SmallVector<Tiling> tilings;
  const unsigned longest = std::gcd(x, width);
  const unsigned shortest = std::min(longest, request.unit.bits / 32);
  for (unsigned lanes = longest; lanes >= shortest && (lanes >= 4 || lanes == width); lanes /= 2)
    if (y % (width / lanes) == 0) tilings.push_back({{lanes, width / lanes}, request.local_size});
  if (tilings.empty()) tilings.push_back({one_row.gang, request.local_size, x < width && y * z > 1});
  return tilings;
}

/// Returns the ratio of lanes to work-items. It exceeds 1 if a row's last gang is partial.
double padding(const Tiling& tiling) {
  const auto [x, y, z] = tiling.local_size;
  const uint64_t row = x == 0 ? usual_row : tiling.flat ? x * y * z : x;
  return static_cast<double>(alignTo(row, tiling.gang.lanes)) / static_cast<double>(row);
}

struct Candidate {
  Tiling tiling;
  Cost cost;
};

Candidate best_of_width(Function& item, unsigned width, const PlanRequest& request) {
  std::optional<Candidate> best;
  for (const Tiling& tiling : tilings_of(width, request)) {
    Cost cost = estimate_cost(item, tiling.gang, request.unit);
    cost.cycles_per_item *= padding(tiling) * (tiling.flat ? flat_penalty : 1);
    if (!best || cost.cycles_per_item * least_gain < best->cost.cycles_per_item) best = {tiling, cost};
  }
  return *best;
}

/// Returns the widest gang to consider, in registers of floats. Extra width pays mostly in inner loops. In
/// straight code, out-of-order execution already overlaps consecutive gangs.
unsigned most_registers(Function& item) {
  const DominatorTree dominators(item);
  const LoopInfo loops(dominators);
  const auto is_inner_loop_without_barrier = [](const Loop* loop) {
    return loop->isInnermost() && !has_barrier(*loop);
  };
  return any_of(loops.getLoopsInPreorder(), is_inner_loop_without_barrier) ? 4 : 2;
}

Tiling choose_tiling(Function& item, const PlanRequest& request) {
  const unsigned floats = request.unit.bits / 32;
  Candidate best = best_of_width(item, floats / 2, request);
  if (best.cost.is_multiway) return tilings_of(1, request).front();
  for (unsigned width = floats, widest = most_registers(item) * floats; width <= widest; width *= 2) {
    const Candidate wider = best_of_width(item, width, request);
    if (width > floats && wider.cost.instructions > instruction_budget) break;
    if (wider.cost.cycles_per_item * least_gain < best.cost.cycles_per_item) best = wider;
  }
  const Candidate alone = best_of_width(item, 1, request);
  const bool scalar_wins = alone.cost.instructions <= most_scalar_instructions &&
                           alone.cost.cycles_per_item * least_scalar_gain < best.cost.cycles_per_item;
  return (scalar_wins ? alone : best).tiling;
}

}  // namespace

bool is_written_in_wide_vectors(Function& item, const VectorUnit& unit) {
  const DominatorTree dominators(item);
  const LoopInfo loops(dominators);
  double wide = 0;
  double narrow = 0;
  for (const BasicBlock& block : item) {
    const bool gains_from_widening =
        block.size() <= most_latency_bound_instructions && is_latency_bound(block, unit.cycles);
    for (const Instruction& instruction : block) {
      if (!is_arithmetic(instruction)) continue;
      const auto* type = dyn_cast<FixedVectorType>(instruction.getType());
      const bool fills_register =
          type && type->getNumElements() >= 8 && type->getPrimitiveSizeInBits() >= unit.bits / 2;
      if (fills_register && !gains_from_widening)
        wide += weight(block, loops) * type->getNumElements();
      else
        narrow += weight(block, loops) * (type ? type->getNumElements() : 1);
    }
  }
  return wide > 2 * narrow;
}

unsigned better_lane_dimension(Function& item, const PlanRequest& request, bool keeps_groups) {
  const unsigned lanes = request.unit.bits / 32;
  const auto cycles_along = [&](unsigned dimension) {
    const Gang gang{.lanes = lanes,
                    .lane_dimension = dimension,
                    .spans_groups = !keeps_groups && request.local_size[dimension] == 1};
    const double idle = keeps_groups ? padding({gang, {request.local_size[dimension], 1, 1}}) : 1;
    return estimate_cost(item, gang, request.unit).cycles_per_item * idle;
  };
  std::set<unsigned> candidates;
  for (const CallInst* id : calls_to(item, Primitive::local_id)) candidates.insert(dimension_of(id));
  // In a dimension whose local size is 1, the local id has been folded away and only the group id remains.
  for (const CallInst* id : calls_to(item, Primitive::group_id))
    if (!keeps_groups) candidates.insert(dimension_of(id));
  candidates.erase(0);
  if (candidates.empty() || (keeps_groups && request.local_size[0] == 0)) return 0;

  unsigned best = 0;
  double least = cycles_along(0) / least_exchange_gain;
  for (const unsigned dimension : candidates) {
    const double cycles = cycles_along(dimension);
    if (cycles < least) std::tie(best, least) = std::pair(dimension, cycles);
  }
  return best;
}

std::vector<Rival> find_rivals(Function& item, const PlanRequest& request, const Gang& chosen) {
  const unsigned floats = request.unit.bits / 32;
  const Cost own = estimate_cost(item, chosen, request.unit);
  std::multimap<double, Rival> by_cost;
  for (unsigned width = 1; width <= 4 * floats; width = std::max(2 * width, floats / 2)) {
    if (width == chosen.width()) continue;
    const auto [tiling, cost] = best_of_width(item, width, request);
    const double ratio = cost.cycles_per_item / own.cycles_per_item;
    // The model is furthest off when it compares scalar code with a gang.
    const bool changes_kind = (width == 1) != (chosen.width() == 1);
    const bool is_promising = changes_kind && (width == 1 ? own.is_irregular : width == floats);
    if (ratio > (is_promising ? most_promising_ratio : most_rival_ratio) ||
        (width > floats && cost.instructions > 2 * instruction_budget))
      continue;
    by_cost.emplace(is_promising ? 0 : ratio, Rival{{tiling.gang.lanes, tiling.gang.rows}, is_promising});
  }
  // On some processors, and with some microcode, a gather is slower than a load for each lane.
  if (own.gathers && request.unit.gathers && chosen.width() > 1)
    by_cost.emplace(0, Rival{{.lanes = chosen.lanes, .rows = chosen.rows, .uses_gathers = false}, true});
  const auto rivals = make_second_range(by_cost);
  return {rivals.begin(), rivals.end()};
}

Tiling tiling_for(const Tuning& tuning, const PlanRequest& request) {
  const SmallVector<Tiling> tilings = tilings_of(tuning.lanes * tuning.rows, request);
  const auto* found = find_if(tilings, [&](const Tiling& tiling) { return tiling.gang.rows == tuning.rows; });
  return found != tilings.end() ? *found : tilings.front();
}

Tiling plan(Function& item, const PlanRequest& request) {
  return request.width != 0 ? tilings_of(request.width, request).front() : choose_tiling(item, request);
}

}  // namespace weft
