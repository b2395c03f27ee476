#include <algorithm>
#include <set>

#include "fixture.h"

namespace weft::test {
namespace {

class Atomics : public Builtins {
 protected:
  bool has_atomics_for(const Scalar& type) const {
    return type.bits < 64 || (has("cl_khr_int64_base_atomics") && !offered({type}).empty());
  }

  /// Checks that `call`, an expression in the pointer `p` and the operand `x`, is atomic. Every work-item
  /// calls it on one object. In whatever order they ran, each call must return the initial value or one that
  /// another call stored.
  void check_atomicity(const std::string& call, const std::string& object, const Scalar& type,
                       const std::function<Bits(Bits, Bits)>& update) const;
};
WEFT_ON_EVERY_DEVICE(Atomics);

using Update = std::function<Bits(Bits, Bits)>;

std::vector<std::pair<std::string, Update>> updates(const Scalar& type) {
  const auto less = [=](Bits a, Bits b) { return type.integer(a) < type.integer(b); };
  return {{"add", [=](Bits a, Bits b) { return (a + b) & type.all_ones(); }},
          {"sub", [=](Bits a, Bits b) { return (a - b) & type.all_ones(); }},
          {"and", std::bit_and()},
          {"or", std::bit_or()},
          {"xor", std::bit_xor()},
          {"min", [=](Bits a, Bits b) { return std::min(a, b, less); }},
          {"max", [=](Bits a, Bits b) { return std::max(a, b, less); }}};
}

Bits replace(Bits, Bits value) { return value; }

std::vector<Scalar> atomic_integers() {
  const std::vector<Scalar> all = integer_types();
  return {all.begin() + 4, all.end()};
}

void Atomics::check_atomicity(const std::string& call, const std::string& object, const Scalar& type,
                              const Update& update) const {
  if (!has_atomics_for(type)) return;
  const bool is_local = object.find("local") != std::string::npos;
  const size_t items = is_local ? 48 : sample_count - 512;
  const Column samples = type.as(Scalar::unsigned_integer).samples();
  const Column operands(samples.end() - items, samples.end());
  const Bits start = 0x5a5a5a5a5a5a5a5a & type.all_ones();
  const Memory cell = buffer_from(type, {start});
  const Memory seen = buffer_from(type, operands);
  run(kernel_with_half(format(R"(
        kernel void k(global {0}* cell, global {0}* seen) {{
          local {0} copy;
          if ({3} && get_local_id(0) == 0) copy = *cell;
          barrier(CLK_LOCAL_MEM_FENCE);
          {1}* p = ({1}*){4};
          const {0} x = seen[get_global_id(0)];
          seen[get_global_id(0)] = {2};
          barrier(CLK_LOCAL_MEM_FENCE);
          if ({3} && get_local_id(0) == 0) *cell = copy;
        }})",
                              type.name(), object, call, is_local, is_local ? "&copy" : "cell")),
      {{items}, {is_local ? items : 32}}, cell, seen);

  const Column found = read_column(type, seen);
  std::multiset<Bits> observed(found.begin(), found.end());
  observed.insert(read_column(type, cell).front());
  std::multiset<Bits> stored{start};
  for (size_t i = 0; i < items; ++i) stored.insert(update(found[i], operands[i]));
  EXPECT_TRUE(observed == stored) << call << " on " << object << " is wrong or not atomic";
}

TEST_P(Atomics, OpenCl1FunctionsAreAtomic) {
  for (const Scalar& type : atomic_integers()) {
    for (const std::string space : {"global", "local"}) {
      const std::string object = format("volatile {} {}", space, type.name());
      const char* prefix = type.bits == 64 || type.kind == Scalar::unsigned_integer ? "atom" : "atomic";
      for (const auto& [name, update] : updates(type))
        check_atomicity(format("{}_{}(p, x)", prefix, name), object, type, update);
      check_atomicity(format("{}_inc(p)", prefix), object, type, [](Bits old, Bits) { return old + 1; });
      check_atomicity(format("{}_dec(p)", prefix), object, type, [](Bits old, Bits) { return old - 1; });
      check_atomicity(format("{}_xchg(p, x)", prefix), object, type, replace);
      check_atomicity(
          format("{}_cmpxchg(p, ({})0x5a5a5a5a5a5a5a5a, x)", prefix, type.name()), object, type,
          [=](Bits old, Bits value) { return old == (0x5a5a5a5a5a5a5a5a & type.all_ones()) ? value : old; });
    }
  }
  check_atomicity("atomic_xchg(p, x)", "volatile global float", float_type, replace);
}

TEST_P(Atomics, C11FunctionsAreAtomicWithEveryOrderAndScope) {
  const std::vector<std::string> forms{
      "(p, x)",
      "_explicit(p, x, memory_order_relaxed)",
      "_explicit(p, x, memory_order_acquire, memory_scope_device)",
      "_explicit(p, x, memory_order_release, memory_scope_all_devices)",
      "_explicit(p, x, memory_order_acq_rel)",
      "_explicit(p, x, x == 1 ? memory_order_relaxed : memory_order_seq_cst)"};
  size_t turn = 0;
  const auto object = [&](const Scalar& type) {
    return format("{} atomic_{}", std::array{"global", "local", "generic", "local", "global"}[turn % 5],
                  type.name());
  };
  for (const Scalar& type : atomic_integers())
    for (const auto& [name, update] : updates(type)) {
      const std::string call = "atomic_fetch_" + name + forms[turn++ % forms.size()];
      check_atomicity(call, object(type), type, update);
    }
  for (const Scalar& type : {int_type, float_type, double_type}) {
    const std::string call = "atomic_exchange" + forms[turn++ % forms.size()];
    check_atomicity(call, object(type), type, replace);
  }
}

TEST_P(Atomics, CompareExchangeLoopsLoseNoUpdate) {
  for (const Scalar& type : {float_type, double_type}) {
    if (!has_atomics_for(type)) continue;
    for (const char* form :
         {"strong(sum, &seen, seen + 2)",
          "weak_explicit(sum, &seen, seen + 2, memory_order_relaxed, memory_order_relaxed)"}) {
      const Memory sum = buffer_from(type, {type.round(0.5)});
      run(kernel_with_half(format(R"(
            kernel void k(global atomic_{0}* sum) {{
              {0} seen = atomic_load(sum);
              while (!atomic_compare_exchange_{1}) {{}}
            }})",
                                  type.name(), form)),
          {{50000}}, sum);
      EXPECT_EQ(type.real(read_column(type, sum).front()), 100000.5) << form;
    }
  }
}

TEST_P(Atomics, AtomicFlagWorksAsALockAcrossWorkGroups) {
  const Memory counter = buffer<int>(1);
  run(kernel_with_half(R"(
        kernel void k(global atomic_flag* flag, global int* counter) {
          while (atomic_flag_test_and_set_explicit(flag, memory_order_acquire)) {}
          *counter += 3;
          atomic_flag_clear_explicit(flag, memory_order_release);
        })"),
      {{4096}, {64}}, buffer<int>(1), counter);
  EXPECT_EQ(read<int>(counter).front(), 3 * 4096);
}

TEST_P(Atomics, InitLoadAndStoreTransferValues) {
  WEFT_NEEDS(has("cl_khr_int64_base_atomics"));
  const Memory out = buffer<cl_long>(64);
  run(kernel_with_half(R"(
        kernel void k(global long* out) {
          local atomic_long cells[64];
          const size_t i = get_local_id(0);
          atomic_init(&cells[i], (long)i << 40);
          barrier(CLK_LOCAL_MEM_FENCE);
          const long mirrored = atomic_load_explicit(&cells[63 - i], memory_order_acquire, memory_scope_work_group);
          atomic_store((global atomic_long*)out + i, mirrored);
        })"),
      {{64}, {64}}, out);
  const std::vector<cl_long> found = read<cl_long>(out);
  for (cl_long i = 0; i < 64; ++i) EXPECT_EQ(found[i], (63 - i) << 40);
}

}  // namespace
}  // namespace weft::test
