// Writes calls of the sub-group and work-group collective functions.
#include "scope.h"

namespace weft::generator {
namespace {

using Contributions = std::vector<Value>;

struct Fold {
  const char* name;
  int64_t (*identity)(Type);
  uint64_t (*apply)(Type, uint64_t, uint64_t);
};

/// The operations of reductions and scans. Only the non-uniform and clustered sub-group functions support
/// those after the first three.
constexpr std::array<Fold, 7> folds{{
    {"add", [](Type) { return int64_t{0}; }, [](Type, uint64_t a, uint64_t b) { return a + b; }},
    {"min", [](Type t) { return t.highest(); },
     [](Type t, uint64_t a, uint64_t b) { return t.less(a, b) ? a : b; }},
    {"max", [](Type t) { return t.lowest(); },
     [](Type t, uint64_t a, uint64_t b) { return t.less(a, b) ? b : a; }},
    {"mul", [](Type) { return int64_t{1}; }, [](Type, uint64_t a, uint64_t b) { return a * b; }},
    {"and", [](Type t) { return t.wrap(UINT64_MAX); }, [](Type, uint64_t a, uint64_t b) { return a & b; }},
    {"or", [](Type) { return int64_t{0}; }, [](Type, uint64_t a, uint64_t b) { return a | b; }},
    {"xor", [](Type) { return int64_t{0}; }, [](Type, uint64_t a, uint64_t b) { return a ^ b; }},
}};

const char* prefix_for(Team team) { return team == Team::group ? "work_group" : "sub_group"; }

/// Writes a reduction or a scan. A sub-group one may be non-uniform: only the work-items that pass a
/// condition call it.
Variable write_reduction_or_scan(const Scope& scope, Team team) {
  Random& random = scope.random();
  const bool is_partial = team == Team::sub_group && random.percent(40);
  const Fold& fold = folds[random.between(0, is_partial ? folds.size() - 1 : 2)];
  Type type = any_scalar_type(random);
  if (team == Team::group) type.bits = std::max(type.bits, 32);
  if (&fold == folds.data() || &fold == &folds[3]) type.is_signed = false;  // add and mul overflow.
  // A cluster must not exceed the sub-group size, which is at least four unless the kernel requires a smaller
  // one.
  const int required = scope.features().required_sub_group_size;
  const int cluster = is_partial && random.percent(25)
                          ? std::min(random.pick({1, 2, 4, 8, 16}), required == 0 ? 4 : required)
                          : 0;
  const int extent = cluster != 0 ? 0 : random.between(0, 2);
  const Expression value = any_value(scope, type, 1);
  const Expression takes_part = is_partial ? condition(scope) : number(1);
  const Variable result = scope.new_variable("folded", type);
  const std::string text = format("{0} {1} = 0; if ({2}) {1} = {3}{4}_{5}_{6}({7}{8});", type.name(),
                                  result.name, takes_part.text, prefix_for(team),
                                  cluster != 0 ? "_clustered"
                                  : is_partial ? "_non_uniform"
                                               : "",
                                  std::array{"reduce", "scan_inclusive", "scan_exclusive"}[extent], fold.name,
                                  value.text, cluster != 0 ? format(", {}", cluster) : "");
  const Expression contribution{
      type, "",
      [=](WorkItem& item) { return takes_part.scalar(item) != 0 ? Value{value.scalar(item), 1} : Value{}; }};
  write_collective_step(
      scope, team, text, contribution, result, [=](WorkItem&, const Contributions& contributions, int self) {
        const int count = std::array<int, 3>{static_cast<int>(contributions.size()), self + 1, self}[extent];
        int64_t total = fold.identity(type);
        for (int i = 0; i < count; ++i)
          if (contributions[i][1] != 0 && (cluster == 0 || i / cluster == self / cluster))
            total = type.wrap(fold.apply(type, total, contributions[i][0]));
        return Value{contributions[self][1] != 0 ? total : 0};
      });
  return result;
}

Variable write_vote(const Scope& scope, Team team) {
  enum Kind { any, all, ballot };
  const auto kind = static_cast<Kind>(scope.random().between(any, team == Team::group ? all : ballot));
  const Expression test = condition(scope);
  const Variable result = scope.new_variable("vote", uint_type);
  const char* call = std::array{"any({}) != 0", "all({}) != 0", "ballot({}).x"}[kind];
  write_collective_step(
      scope, team,
      format("uint {} = {}_{};", result.name, prefix_for(team), format(fmt::runtime(call), test.text)), test,
      result, [=](WorkItem&, const Contributions& contributions, int) {
        int64_t votes = 0;
        for (size_t i = 0; i < contributions.size(); ++i)
          votes += contributions[i][0] << (kind == ballot ? i : 0);
        return Value{kind == ballot ? votes : kind == any ? votes != 0 : votes == std::ssize(contributions)};
      });
  return result;
}

/// Writes a sub-group shuffle or broadcast. If the source lane does not exist, the kernel replaces the result
/// with zero.
Variable write_shuffle(const Scope& scope) {
  struct Shuffle {
    const char* call;    ///< The call, in which {0} is the value and {1} is the argument `n`.
    const char* source;  ///< The source lane in OpenCL C, in terms of `self` and `n`.
    int (*source_of)(int self, int n, int size);
    bool is_uniform = true;
  };
  static const std::vector<Shuffle> shuffles{
      {"broadcast({0}, {1} % size)", "n % size", [](int, int n, int size) { return n % size; }},
      {"shuffle({0}, {1} % size)", "n % size", [](int, int n, int size) { return n % size; }, false},
      {"shuffle_xor({0}, {1})", "self ^ n", [](int self, int n, int) { return self ^ n; }},
      {"shuffle_up({0}, {1})", "self - n", [](int self, int n, int) { return self - n; }},
      {"shuffle_down({0}, {1})", "self + n", [](int self, int n, int) { return self + n; }},
  };
  Random& random = scope.random();
  const Shuffle& shuffle = random.pick(shuffles);
  const Type type = any_data_type(scope).element();
  const Expression value = any_value(scope, type, 1);
  const Expression n = !shuffle.is_uniform  ? index_between(scope, 0, 63)
                       : random.percent(50) ? number(random.pick({1, 1, 2, 3, 4, 8}))
                                            : index_between(scope, 0, 7, true);
  const Variable result = scope.new_variable("shuffled", type);
  const std::string text = format(
      "{0} {1}; {{ uint self = get_sub_group_local_id(), size = get_sub_group_size(), n = {2}; "
      "{1} = sub_group_{3}; if (({4}) >= size) {1} = 0; }}",
      type.name(), result.name, n.text, format(fmt::runtime(shuffle.call), value.text, "n"), shuffle.source);
  write_collective_step(scope, Team::sub_group, text, value, result,
                        [=](WorkItem& item, const Contributions& contributions, int self) {
                          const int source = shuffle.source_of(self, n.scalar(item), contributions.size());
                          return source >= 0 && source < std::ssize(contributions) ? contributions[source]
                                                                                   : Value{};
                        });
  return result;
}

Variable write_group_broadcast(const Scope& scope) {
  const Expression value = any_value(scope, {scope.random().pick({32, 64}), true}, 1);
  const Expression n = index_between(scope, 0, 63, true);
  const Variable result = scope.new_variable("broadcast", value.type);
  std::string text = format("{} {} = work_group_broadcast({}", value.type.name(), result.name, value.text);
  for (int d = 0; d < scope.geometry().dimensions; ++d)
    text += format(", {} % get_local_size({})", n.text, d);
  write_collective_step(scope, Team::group, text + ");", value, result,
                        [=](WorkItem& item, const Contributions& contributions, int) {
                          uint64_t source = 0;
                          for (const int d : {2, 1, 0})
                            source = source * item.local_size[d] + n.scalar(item) % item.local_size[d];
                          return contributions[source];
                        });
  return result;
}

}  // namespace

void write_collective_step(const Scope& scope, Team team, const std::string& text, const Expression& value,
                           const Variable& result,
                           const std::function<Value(WorkItem&, const std::vector<Value>&, int)>& combine) {
  const int contribution = scope.new_variable("", value.type).slot;
  const bool is_group = team == Team::group;
  const WorkItem::State waiting =
      is_group ? WorkItem::State::awaits_group : WorkItem::State::awaits_sub_group;
  scope.line("", [=](WorkItem& item) {
    item.variables[contribution] = value.evaluate(item);
    item.state = waiting;
  });
  // Each work-item waits a second time, so that no operand is overwritten before all have read it.
  scope.line(text, [=](WorkItem& item) {
    const int self = is_group ? item.local_linear_id() : item.sub_group_local_id();
    const WorkItem* first = item.group + item.local_linear_id() - self;
    Contributions contributions(is_group ? item.group_items() : item.sub_group_items());
    for (size_t i = 0; i < contributions.size(); ++i) contributions[i] = first[i].variables[contribution];
    item.variables[result.slot] = combine(item, contributions, self);
    item.state = waiting;
  });
}

void write_collective(const Scope& scope) {
  Random& random = scope.random();
  const Features& features = scope.features();
  const bool is_group =
      scope.team == Team::group && features.group_functions && (!features.sub_groups || random.percent(30));
  const Team team = is_group ? Team::group : Team::sub_group;
  if (!is_group && random.percent(10)) scope.line("sub_group_barrier(CLK_LOCAL_MEM_FENCE);");
  const bool is_vote = random.percent(25);
  const Variable result = is_vote              ? write_vote(scope, team)
                          : random.percent(50) ? write_reduction_or_scan(scope, team)
                          : is_group           ? write_group_broadcast(scope)
                                               : write_shuffle(scope);
  const Variable& variable = random.pick(scope.data);
  if (random.percent(50)) assign(scope, variable, convert(random, result.read(), variable.type));
  add_to_hash(scope, result.read());
  if (!is_vote || team != scope.team || scope.depth > 2) return;

  // The result of a vote is uniform, so a branch on it may contain further collectives and barriers.
  Scope body = scope;
  ++body.indent;
  ++body.depth;
  const Label end = scope.new_label();
  scope.line(format("if ({}) {{", result.name), jump_if(result.read(), false, end));
  write_block(body, 1);
  scope.place(end, "}");
}

// Writes exchanges through volatile local memory that have no barrier, as code for a GPU's warps does. It
// must be at the start of the kernel.
void write_warp_exchanges(const Scope& scope) {
  Random& random = scope.random();
  const bool is_volatile = random.percent(70);
  scope.line(
      format("{}local uint warp[{}];", is_volatile ? "volatile " : "", scope.geometry().max_group_items));
  const char* fence = is_volatile ? "" : "mem_fence(CLK_LOCAL_MEM_FENCE); ";
  for (int i = random.between(1, 3); i > 0; --i) {
    const int distance = random.between(1, 31);
    const Expression value = any_value(scope, uint_type, 1);
    const Variable result = scope.new_variable("neighbour", uint_type);
    const std::string text = format(
        "uint {0}; {{ uint size = get_local_size(0) * get_local_size(1) * get_local_size(2), self = "
        "(get_local_id(2) * get_local_size(1) + get_local_id(1)) * get_local_size(0) + get_local_id(0); "
        "warp[self] = {1}; {2}{0} = warp[min(self ^ {3}, size - 1)]; {2}}}",
        result.name, value.text, fence, distance);
    write_collective_step(scope, Team::group, text, value, result,
                          [=](WorkItem&, const Contributions& all, int self) {
                            return all[std::min<size_t>(self ^ distance, all.size() - 1)];
                          });
    add_to_hash(scope, result.read());
  }
}

// Writes an asynchronous copy from an input to local memory. In the evaluator, the first work-item does the
// whole copy.
void write_async_copy(const Scope& scope) {
  Random& random = scope.random();
  // The two local arrays are the last entries of `scope.shared`.
  const Pointer& to = scope.shared[scope.shared.size() - random.between(1, 2)].pointer;
  const Pointer& from = scope.inputs[random.between(0, 1)];
  if (from.space != "global") return;
  const Type piece{std::min(to.element.bits, from.element.bits)};
  const int stride = random.pick({1, 1, 2, 7});
  // Compute the offset and the count before the barrier: they may read the array that the copy overwrites.
  const Variable first = scope.new_variable("first", int_type);
  const Variable pieces = scope.new_variable("pieces", int_type);
  assign(scope, first, index_between(scope, 0, 1000, true), true);
  assign(scope, pieces, index_between(scope, 0, std::min(to.length, 200), true), true);
  write_barrier(scope);
  scope.line(format("{{ event_t copied = async_work_group_{0}copy((local {1}*){2}, (global {1}*)({3} + {4}), "
                    "{5}, {6}0); wait_group_events(1, &copied); }}",
                    stride == 1 ? "" : "strided_", piece.name(), to.name, from.name, first.name, pieces.name,
                    stride == 1 ? "" : format("{}, ", stride)),
             [=](WorkItem& item) {
               Address read = address_of(item, from, item.variables[first.slot][0]);
               Address written = address_of(item, to, 0);
               for (int i = 0; i < item.variables[pieces.slot][0] && item.local_linear_id() == 0; ++i) {
                 item.store(written, piece, item.load(read, piece));
                 read.offset += stride * piece.bytes();
                 written.offset += piece.bytes();
               }
             });
  write_barrier(scope);
}

}  // namespace weft::generator
