// Writes atomic updates, locks, and work-items that wait for each other. The evaluator models only each
// statement's net effect, which does not depend on the order in which work-items run.
#include "scope.h"

namespace weft::generator {
namespace {

constexpr const char* fence = "mem_fence(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);";

struct AtomicOperation {
  const char* name;
  const char* c_expression;  ///< The new value in OpenCL C, given the old value `seen` and the operand `v`.
  uint64_t (*apply)(Type, uint64_t, uint64_t);
};

constexpr std::array<AtomicOperation, 7> atomic_operations{{
    {"add", "(ulong)seen + v", [](Type, uint64_t a, uint64_t b) { return a + b; }},
    {"sub", "(ulong)seen - v", [](Type, uint64_t a, uint64_t b) { return a - b; }},
    {"xor", "seen ^ v", [](Type, uint64_t a, uint64_t b) { return a ^ b; }},
    {"or", "seen | v", [](Type, uint64_t a, uint64_t b) { return a | b; }},
    {"and", "seen & v", [](Type, uint64_t a, uint64_t b) { return a & b; }},
    {"min", "min(seen, v)", [](Type type, uint64_t a, uint64_t b) { return type.less(a, b) ? a : b; }},
    {"max", "max(seen, v)", [](Type type, uint64_t a, uint64_t b) { return type.less(a, b) ? b : a; }},
}};

/// Equivalent ways to write one operation in OpenCL C. In each, `p` is a volatile pointer, {a} is `p` cast to
/// a pointer to an atomic type, and {label} is a fresh label.
struct CodeForms {
  std::vector<const char*> always;
  std::vector<const char*> in_opencl_3;
};

const CodeForms single_updates{
    {"{prefix}_{name}(p, v);"},
    {"atomic_fetch_{name}({a}, v);",
     "atomic_fetch_{name}_explicit({a}, v, memory_order_relaxed, memory_scope_device);"}};
const CodeForms retried_updates{
    {"{T} old = *p, seen; do {{ seen = old; old = {prefix}_cmpxchg(p, seen, ({T})({new})); }} while (old != "
     "seen);",
     "{T} seen; do seen = *p; while ({prefix}_cmpxchg(p, seen, ({T})({new})) != seen);",
     "for (;;) {{ {T} seen = *p, next = {new}; if (next == seen || {prefix}_cmpxchg(p, seen, next) == seen) "
     "break; }}"},
    {"{T} seen = atomic_load({a}); while (!atomic_compare_exchange_weak({a}, &seen, ({T})({new})));",
     "{T} seen = 0; while (!atomic_compare_exchange_strong({a}, &seen, ({T})({new})));"}};

const CodeForms acquisitions{
    {"while (atomic_xchg(p, 1u));", "while (atomic_cmpxchg(p, 0u, 1u) != 0);",
     "while (atomic_or(p, 1u) & 1);", "do {{ while (*p); }} while (atomic_xchg(p, 1u));",
     "uint seen; do seen = *p; while (seen != 0 || atomic_cmpxchg(p, seen, seen + 1) != seen);",
     "{label}: if (*p || atomic_xchg(p, 1u)) goto {label};"},
    {"for (uint seen = 0; !atomic_compare_exchange_weak({a}, &seen, 1u); seen = 0);",
     "while (atomic_exchange_explicit({a}, 1u, memory_order_acquire, memory_scope_device));"}};
const CodeForms releases{
    {"atomic_xchg(p, v);"},
    {"atomic_store({a}, v);", "atomic_store_explicit({a}, v, memory_order_release, memory_scope_device);"}};

// Spin loops that end when *p reaches `turn`. The loops in `claims` also increment *p, much as a semaphore's
// wait decrements it.
const CodeForms polls{
    {"while (*p < turn);", "while (atomic_or(p, 0u) < turn);", "while (atomic_add(p, 0u) < turn);",
     "while (atomic_add(p, (uint)argument1 >> 8) < turn);", "while (atomic_max(p, 0u) < turn);",
     "while (atomic_cmpxchg(p, turn, turn) < turn);", "{label}: if (*p < turn) goto {label};",
     "for (uint seen = 0; seen < turn; seen = max(seen, *p));",
     "for (bool waits = true; waits;) for (int j = 0; j <= argument1; ++j) if (*p >= turn) waits = false;",
     "if (argument1 & 1) goto {label}b; {label}: if (*p < turn) {label}b: if (*p < turn) goto {label};"},
    {"while (atomic_load({a}) < turn);",
     "while (atomic_load_explicit({a}, memory_order_acquire, memory_scope_work_group) < turn);"}};
const CodeForms claims{
    {"for (;;) {{ uint seen = *p; if (seen == turn && atomic_cmpxchg(p, seen, seen + 1) == seen) break; }}",
     "while (atomic_cmpxchg(p, turn, turn + 1) != turn);"},
    {"for (;;) {{ uint seen = atomic_load({a}); if (seen >= turn && atomic_compare_exchange_weak({a}, &seen, "
     "seen + 1)) break; }}"}};
const CodeForms sub_group_polls{{"while (!sub_group_all(*p >= turn));", "while (sub_group_any(*p < turn));",
                                 "while (sub_group_broadcast(*p, 0) < turn);"}};

std::string pick_form(const Scope& scope, const CodeForms& forms, const Pointer& pointer,
                      const AtomicOperation& operation = atomic_operations[0]) {
  Random& random = scope.random();
  const bool is_newer = scope.features().opencl_3 && !forms.in_opencl_3.empty() && random.percent(40);
  const std::string type = pointer.element.name();
  return format(fmt::runtime(random.pick(is_newer ? forms.in_opencl_3 : forms.always)),
                fmt::arg("a", format("(volatile {} atomic_{}*)p", pointer.space, type)), fmt::arg("T", type),
                fmt::arg("prefix", pointer.element.bits == 32 ? "atomic" : "atom"),
                fmt::arg("name", operation.name), fmt::arg("new", operation.c_expression),
                fmt::arg("label", format("label{}", scope.new_label())));
}

std::string declare_p(const Pointer& pointer, const std::string& index) {
  return format("volatile {} {}* p = {} + {};", pointer.space, pointer.element.name(), pointer.name, index);
}

}  // namespace

void write_update(const Scope& scope, const SharedArray& shared) {
  Random& random = scope.random();
  const int kind = shared.pattern_choice % atomic_operations.size();
  const Pointer& pointer = shared.pointer;
  const Type type = pointer.element;
  const Place place{pointer, 1, index_between(scope, 0, pointer.length - 1, random.percent(40))};
  const Expression operand = any_value(scope, type, 1);
  const CodeForms& forms = scope.features().waiting && random.percent(70) ? retried_updates : single_updates;
  scope.line(format("{{ {} {} v = {}; {} }}", declare_p(pointer, place.cell.text), type.name(), operand.text,
                    pick_form(scope, forms, pointer, atomic_operations[kind])),
             [=](WorkItem& item) {
               const int64_t value = operand.scalar(item);
               item.update(place.address(item), type, kind,
                           [&](int64_t old) { return atomic_operations[kind].apply(type, old, value); });
             });
}

// Draws a ticket with atomic_inc. Which work-item gets which ticket is unspecified, so the kernel outputs
// only the sum of their squares.
void write_ticket(const Scope& scope) {
  const Pointer tickets = scope.tickets;
  const Place counter{tickets, 1, index_between(scope, 1, tickets.length - 1, scope.random().percent(60))};
  scope.line(format("{{ uint t = atomic_inc({0} + {1}); atomic_add({0}, t * t); }}", tickets.name,
                    counter.cell.text),
             [=](WorkItem& item) {
               const uint64_t ticket =
                   item.update(counter.address(item), uint_type, 0, [](int64_t old) { return old + 1; });
               item.update(address_of(item, tickets, 0), uint_type, 0,
                           [&](int64_t old) { return old + ticket * ticket; });
             });
}

// Writes a critical section under a spin lock. The work-items of a sub-group run in lockstep, so in a kernel
// with sub-groups only the first of each takes the lock.
void write_lock(const Scope& scope) {
  const bool by_leaders = scope.features().sub_groups;
  const Place counter{scope.locked, 1,
                      index_between(scope, 0, scope.locks.length - 1, scope.random().percent(50))};
  const Expression addend = any_value(scope, uint_type, 1);
  const std::string acquire = pick_form(scope, acquisitions, scope.locks);
  const std::string release = pick_form(scope, releases, scope.locks);
  scope.line(format("{0}{{ int i = {1}; uint addend = {2}, v = 0; {3} {4} {5} "
                    "((volatile global uint*){6})[i] += addend; {5} {7} }}",
                    by_leaders ? "if (get_sub_group_local_id() == 0) " : "", counter.cell.text, addend.text,
                    declare_p(scope.locks, "i"), acquire, fence, scope.locked.name, release),
             [=](WorkItem& item) {
               if (by_leaders && item.sub_group_local_id() != 0) return;
               const int64_t value = addend.scalar(item);
               item.update(counter.address(item), uint_type, 0, [&](int64_t old) { return old + value; });
             });
}

// Makes a group's sub-groups (or its work-items, in a kernel without sub-groups) take turns to update a
// total. Each spins until its turn, and the turns are not in order of id.
void write_ordered_handoff(const Scope& scope) {
  Random& random = scope.random();
  const bool by_sub_groups = scope.features().sub_groups;
  const Pointer& mailbox = random.pick(scope.mailboxes);
  const Expression value = any_value(scope, uint_type, 1);
  const Variable result = scope.new_variable("relayed", uint_type);
  const int shift = random.between(0, 3);
  const char* leads = by_sub_groups ? "get_sub_group_local_id() == 0" : "1";
  const std::string wait =
      by_sub_groups && random.percent(50)
          ? pick_form(scope, random.percent(50) ? polls : sub_group_polls, mailbox)
          : format("if ({}) {{ {} }}", leads, pick_form(scope, random.percent(65) ? polls : claims, mailbox));
  const std::string text = format(
      "uint {0} = 0; {{ {1} uint addend = {2}, count = {3}, turn = 2 * ((count + {4} - 1 - {5}) % count), "
      "v = turn + 2; {6} if (LID == 0) p[0] = p[1] = 0; {6} {7} "
      "if ({8}) {{ {9} {0} = p[1]; p[1] = {0} * 33 + addend; {9} {10} }} }}",
      result.name, declare_p(mailbox, mailbox.space == "local" ? "0" : "2 * GROUP"), value.text,
      by_sub_groups ? "get_num_sub_groups()" : "GROUP_ITEMS", shift,
      by_sub_groups ? "get_sub_group_id()" : "LID", "barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);",
      wait, leads, fence, pick_form(scope, releases, mailbox));
  write_collective_step(scope, Team::group, text, value, result,
                        [=](WorkItem& item, const std::vector<Value>& addends, int self) {
                          const int size = by_sub_groups ? item.launch.sub_group_size : 1;
                          const int count = (item.group_items() - 1) / size + 1;
                          uint32_t total = 0;
                          for (int turn = 0; self % size == 0; ++turn) {
                            const int runner = (count + shift - 1 - turn) % count * size;
                            if (runner == self) break;
                            total = total * 33 + addends[runner][0];
                          }
                          return Value{total};
                        });
  add_to_hash(scope, result.read());
}

}  // namespace weft::generator
