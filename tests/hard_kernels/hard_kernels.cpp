// Kernels that OpenCL implementations are known to miscompile. Most run in three ways: built from source,
// built with -cl-opt-disable, and loaded from a program binary in a new process with an empty cache.
#include <array>
#include <csignal>
#include <filesystem>
#include <numeric>

#include "harness/every_device.h"
#include "harness/programs.h"
#include "support/environment.h"
#include "support/files.h"
#include "support/text.h"

namespace weft::test {
namespace {

using testing::Each;
using testing::ElementsAre;
namespace fs = std::filesystem;

constexpr const char* binary_variable = "HARD_KERNELS_BINARY";

class HardKernels : public EveryDevice {
 protected:
  void check_every_way(const std::string& source, const std::function<void(cl_kernel)>& check) {
    if (const std::optional<std::string> path = environment_variable(binary_variable))
      return check(kernel(build_binary(read_file(from_utf8(*path)).value()), "k"));
    const Program program = build(source);
    const std::vector<unsigned char> binary = binary_of(program);
    check(kernel(program, "k"));
    check(kernel_of(source, "-cl-opt-disable"));
    repeat_in_new_process(binary);
  }

 private:
  /// Limits the command's stack to 512 KiB. On Windows there is no shell to do that, so the linker sets the
  /// limit in the executable's header.
  static ProcessCommand with_small_stack(ProcessCommand command) {
    if (std::string_view(WEFT_SHELL).empty()) return command;
    command.arguments.insert(command.arguments.begin(),
                             {"-c", R"(ulimit -s 512 && exec "$0" "$@")", to_utf8(command.program)});
    command.program = WEFT_SHELL;
    return command;
  }

  static void repeat_in_new_process(const std::vector<unsigned char>& binary) {
    const TestFolder folder;
    const fs::path path = folder.path() / "binary";
    write_text(path, {binary.begin(), binary.end()});
    const testing::TestInfo& test = *testing::UnitTest::GetInstance()->current_test_info();
    const ProcessCommand command{
        .program = own_path(),
        .arguments = {concat("--gtest_filter=", test.test_suite_name(), ".", test.name())},
        .environment = {{binary_variable, to_utf8(path)},
                        {"WEFT_CACHE_DIR", to_utf8((folder.path() / "cache"))}},
        .working_folder = folder.path(),
        .output = folder.path() / "output"};
    const ChildResult result =
        run_child(with_small_stack(emulated(command)), {std::chrono::minutes(10), UINT64_MAX});
    EXPECT_TRUE(result.end == ChildEnd::exited && result.exit_code == 0) << result.crash;
    EXPECT_THAT(read_text(command.output), testing::HasSubstr("[  PASSED  ] 1 test."));
  }
};

TEST_P(HardKernels, AConditionalLocalLoadSurvivesALaterStore) {
  const char* source = R"(kernel void k(global int* out) {
      local int cell;
      const size_t i = get_local_id(0);
      if (i == 0) cell = 5;
      barrier(CLK_LOCAL_MEM_FENCE);
      int old;
      if (i == 0) old = cell;
      if (i == 127) out[1] = 1;
      if (i == 0) cell = 7;
      barrier(CLK_LOCAL_MEM_FENCE);
      if (i == 0) out[0] = 100 * old + cell;
    })";
  check_every_way(source, [&](cl_kernel kernel) {
    const Memory out = buffer<int>(2);
    run(kernel, {{128}, {128}}, out);
    EXPECT_THAT(read<int>(out), ElementsAre(507, 1));
  });
}

TEST_P(HardKernels, AMaskedLoadSurvivesALaterMaskedStore) {
  const char* source = R"(
    #define EXCHANGE(T, cells, row) {                                    \
      T old = -1;                                                        \
      if (wanted[i] & 1 << row) { old = cells[i]; cells[i] = 100; }      \
      out[64 * row + i] = old;                                           \
    }
    kernel void k(global long* out, global int* wanted, global char* chars, global short* shorts,
                  global int* ints, global long* longs) {
      const size_t i = get_global_id(0);
      EXCHANGE(char, chars, 0)
      EXCHANGE(short, shorts, 1)
      EXCHANGE(int, ints, 2)
      EXCHANGE(long, longs, 3)
    })";
  std::vector<int> wanted(64);
  for (int i = 0; i < 64; ++i) wanted[i] = 5 * i % 16;
  std::vector<cl_long> expected;
  for (int row = 0; row < 4; ++row)
    for (const int bits : wanted) expected.push_back((bits & 1 << row) != 0 ? 7 : -1);
  check_every_way(source, [&](cl_kernel kernel) {
    const auto sevens = [&](auto seven) { return buffer_of(std::vector(64, seven)); };
    const Memory out = buffer<cl_long>(expected.size());
    run(kernel, {{64}, {64}}, out, buffer_of(wanted), sevens(cl_char{7}), sevens(cl_short{7}),
        sevens(cl_int{7}), sevens(cl_long{7}));
    EXPECT_EQ(read<cl_long>(out), expected);
  });
}

/// `factor` is computed in too many steps for LLVM's IR analyses to find its range, but the back end carries
/// that range across the branch.
TEST_P(HardKernels, AWideProductOfSmallFactorsKeepsItsSign) {
  const char* source = R"(
    kernel void k(global short* out, global short* in, global uint* words, int wanted) {
      const size_t i = get_global_id(0);
      const uint word = words[i];
      const uint first = ((word >> 25) * (word & 7) + 1) * (word >> 8 & 1) + 3;
      words[i] = first;
      if (!wanted) return;
      const uint factor = first * (word >> 9 & 3) + 5;
      out[i] += (long)in[i] * factor >> 17;
      out[64 + i] += (long)in[64 + i] * factor >> 32;
      out[128 + i] += (ulong)((long)in[128 + i] * factor) >> 56;
    })";
  std::vector<cl_uint> words(64);
  for (cl_uint i = 0; i < 64; ++i) words[i] = 0x9e3779b9U * i;
  std::vector<cl_short> in;
  std::vector<cl_short> expected;
  for (const int shift : {17, 32, 56}) {
    for (const cl_uint word : words) {
      const cl_uint first = ((word >> 25) * (word & 7) + 1) * (word >> 8 & 1) + 3;
      in.push_back(static_cast<cl_short>(word >> 4));
      const cl_long product = cl_long{in.back()} * (first * (word >> 9 & 3) + 5);
      expected.push_back(static_cast<cl_short>(7 + (static_cast<cl_ulong>(product) >> shift)));
    }
  }
  check_every_way(source, [&](cl_kernel kernel) {
    const Memory out = buffer_of(std::vector<cl_short>(expected.size(), 7));
    run(kernel, {{64}, {64}}, out, buffer_of(in), buffer_of(words), 1);
    EXPECT_EQ(read<cl_short>(out), expected);
  });
}

TEST_P(HardKernels, ConditionalBarriersInNestedLoopsRunEachStatementOnce) {
  check_every_way(R"(
    kernel void k(global int2* counts, int first, int second) {
      int before = 0, after = 0;
      for (int i = 0; i < 2; ++i)
        for (int j = 0; j < 2; ++j) {
          ++before;
          if (first) barrier(CLK_LOCAL_MEM_FENCE);
          if (second) barrier(CLK_LOCAL_MEM_FENCE);
          ++after;
        }
      counts[get_global_id(0)] = (int2)(before, after);
    })",
                  [&](cl_kernel kernel) {
                    for (const size_t size : {1, 4, 64}) {
                      for (const int conditions : {0, 1, 2, 3}) {
                        const Memory counts = buffer<int>(2 * size);
                        run(kernel, {{size}, {size}}, counts, conditions & 1, conditions & 2);
                        EXPECT_THAT(read<int>(counts), Each(4))
                            << size << " items, conditions " << conditions;
                      }
                    }
                  });
}

TEST_P(HardKernels, ABarrierWorksInTheFirstIterationOfADivergentLoop) {
  check_every_way(R"(
    kernel void k(global int* out) {
      local int slots[64];
      int t = get_local_id(0), size = get_local_size(0), sum = 0;
      slots[t] = 10 + t;
      for (int round = 0; round <= t; ++round) {
        if (round == 0) barrier(CLK_LOCAL_MEM_FENCE);
        sum += slots[(t + 1) % size];
      }
      out[t] = sum;
    })",
                  [&](cl_kernel kernel) {
                    for (const size_t size : {4, 37, 64}) {
                      const Memory out = buffer<int>(size);
                      run(kernel, {{size}, {size}}, out);
                      std::vector<int> expected(size);
                      for (size_t t = 0; t < size; ++t) expected[t] = (t + 1) * (10 + (t + 1) % size);
                      EXPECT_EQ(read<int>(out), expected);
                    }
                  });
}

TEST_P(HardKernels, ItemsThatReturnBeforeABarrierDoNotBlockTheOthers) {
  check_every_way(R"(
    kernel void k(global int* out, int low, int high) {
      local int slots[128];
      int t = get_local_id(0);
      if (t < low || t >= high) return;
      slots[t] = t;
      barrier(CLK_LOCAL_MEM_FENCE);
      out[t] = slots[low + high - 1 - t];
    })",
                  [&](cl_kernel kernel) {
                    for (const auto& [low, high] : {std::pair(0, 5), {70, 128}, {33, 90}}) {
                      const Memory out = buffer<int>(128);
                      run(kernel, {{128}, {128}}, out, low, high);
                      std::vector<int> expected(128);
                      for (int t = low; t < high; ++t) expected[t] = low + high - 1 - t;
                      EXPECT_EQ(read<int>(out), expected);
                    }
                  });
}

class PrivateArrays : public HardKernels {
 protected:
  /// Each work-item fills a private array of `length` ulongs. After a barrier, it counts the elements that
  /// still have their values.
  void check_array_of(int length, bool may_be_refused) {
    const std::string source = "#define LENGTH " + std::to_string(length) + R"(
      kernel void k(global int* intact, int shift) {
        ulong mine[LENGTH], id = get_global_id(0);
        for (int i = 0; i < LENGTH; ++i) mine[(i + shift) % LENGTH] = id << 32 | i;
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int i = 0; i < LENGTH; ++i) intact[id] += mine[(i + shift) % LENGTH] == (id << 32 | i);
      })";
    check_every_way(source, [&](cl_kernel kernel) {
      const auto size = info<size_t>(clGetKernelWorkGroupInfo, kernel, device(), CL_KERNEL_WORK_GROUP_SIZE);
      const Memory intact = buffer<int>(size);
      set_arguments(kernel, intact, 3);
      const cl_int status = try_run(kernel, {{size}, {size}});
      if (may_be_refused && status == CL_OUT_OF_RESOURCES) {
        EXPECT_THAT(last_reason(), testing::HasSubstr("memory"));
        return;
      }
      EXPECT_EQ(status, CL_COMPLETE);
      EXPECT_THAT(read<int>(intact), Each(length));
    });
  }
};

TEST_P(PrivateArrays, ASmallArraySurvivesABarrierInTheLargestGroup) { check_array_of(16, false); }
TEST_P(PrivateArrays, ALargeArraySurvivesABarrierOrIsRefused) { check_array_of(8192, true); }

TEST_P(HardKernels, StructsArePassedCorrectlyByValue) {
  WEFT_NEEDS(has("cl_khr_fp64"));
  struct Doubles {
    cl_double a, b;
  };
  struct Floats {
    cl_float a, b;
  };
  struct Mixed {
    cl_char a;
    cl_long b;
  };
  std::array<cl_uchar, 200> bytes{};
  std::iota(bytes.begin(), bytes.end(), 7);
  check_every_way(R"(
    typedef struct { double a, b; } Doubles;
    typedef struct { float a, b; } Floats;
    typedef struct { char a; long b; } Mixed;
    typedef struct { uchar at[200]; } Bytes;
    kernel void k(global double* fields, global uchar* copy, Doubles d, Floats f, Mixed m, Bytes b) {
      int id = get_global_id(0);
      f.a += id;  // Each item has its own copy.
      copy[id] = b.at[id];
      if (id != 100) return;
      vstore4((double4)(d.a, d.b, f.a, f.b), 0, fields);
      vstore2((double2)(m.a, m.b), 2, fields);
    })",
                  [&](cl_kernel kernel) {
                    EXPECT_EQ(info<cl_uint>(clGetKernelInfo, kernel, CL_KERNEL_NUM_ARGS), 6U);
                    const Memory fields = buffer<double>(6);
                    const Memory copy = buffer<cl_uchar>(bytes.size());
                    run(kernel, {{bytes.size()}}, fields, copy, Doubles{1.5, -2.25}, Floats{3.5F, 4.75F},
                        Mixed{-5, cl_long{6} << 40}, bytes);
                    EXPECT_THAT(read<double>(fields), ElementsAre(1.5, -2.25, 103.5, 4.75, -5, 0x6p40));
                    EXPECT_THAT(read<cl_uchar>(copy), testing::ElementsAreArray(bytes));
                  });
}

class Division : public EveryDevice {
 protected:
  /// Every third division is by zero or of the type's minimum by -1, which can trap on most processors. The
  /// other results must still be correct.
  template <class T>
  void check_type(const std::string& name) {
    constexpr size_t count = 192;
    std::vector<T> dividends(count);
    std::vector<T> divisors(count);
    for (size_t i = 0; i < count; ++i) {
      dividends[i] = i % 3 == 0 ? std::numeric_limits<T>::min() : static_cast<T>(i - 90);
      divisors[i] = static_cast<T>(i % 3 == 0 ? -(i % 2) : i % 2 == 0 ? -1 : i % 7 + 1);
    }
    std::string source;
    const std::vector<std::string> widths{"", "2", "4", "8", "16"};
    for (const std::string& width : widths) {
      source.append("#undef T\n#define T ")
          .append(name)
          .append(width)
          .append("\nkernel void k")
          .append(width);
      source +=
          "(global T* x, global T* y) { size_t i = get_global_id(0); T a = x[i], b = y[i]; x[i] = a / b; "
          "y[i] = a % b; }\n";
    }
    const Program program = build(source);
    for (const std::string& width : widths) {
      const Memory x = buffer_of(dividends);
      const Memory y = buffer_of(divisors);
      run(kernel(program, "k" + width), {{count / (width.empty() ? 1 : std::stoi(width))}}, x, y);
      const std::vector<T> quotients = read<T>(x);
      const std::vector<T> remainders = read<T>(y);
      for (size_t i = 0; i < count; ++i) {
        if (i % 3 == 0) continue;
        EXPECT_EQ(quotients[i], static_cast<T>(dividends[i] / divisors[i])) << name << width << " " << i;
        EXPECT_EQ(remainders[i], static_cast<T>(dividends[i] % divisors[i])) << name << width << " " << i;
      }
    }
  }
};

TEST_P(Division, ByZeroOrOverflowingAffectsNoOtherResultAndNeedsNoSignalHandler) {
  check_type<cl_char>("char");
  check_type<cl_uchar>("uchar");
  check_type<cl_short>("short");
  check_type<cl_ushort>("ushort");
  check_type<cl_int>("int");
  check_type<cl_uint>("uint");
  check_type<cl_long>("long");
  check_type<cl_ulong>("ulong");
  EXPECT_EQ(std::signal(SIGFPE, SIG_DFL), SIG_DFL);
}

TEST_P(Division, ByAUniformZeroDoesNotRemoveTheRestOfTheKernel) {
  const Memory out = buffer<int>(192);
  run(kernel_of(R"(
    kernel void k(global int* out, int zero, int minus_one) {
      int id = get_global_id(0);
      out[64 + id] = id / zero + 7 % zero + (INT_MIN + id) / minus_one;
      if (id == 3) out[128] = id / (zero & 0);
      out[id] = 1;
    })"),
      {{64}}, out, 0, -1);
  std::vector<int> written = read<int>(out);
  written.resize(64);
  EXPECT_THAT(written, Each(1));
}

TEST_P(HardKernels, DivisionByAZeroFromASelectDoesNotFoldTheSelect) {
  const char* source = R"(kernel void k(global int* x, global int* divisors, int n) {
      const size_t i = get_global_id(0);
      divisors[i] = x[i] < 0 ? 0 : n;
      x[i] /= x[i] < 0 ? 0 : n;
    })";
  check_every_way(source, [&](cl_kernel kernel) {
    const Memory divisors = buffer<int>(2);
    run(kernel, {{2}}, buffer_of({-5, 20}), divisors, 4);
    EXPECT_THAT(read<int>(divisors), ElementsAre(0, 4));
  });
}

TEST_P(HardKernels, AnIndexOfLocalMemoryMayBeASumOfHugeTerms) {
  const char* source = R"(kernel void k(global long* keys, long bias) {
      local int table[16];
      const int i = get_local_id(0);
      table[i] = i;
      barrier(CLK_LOCAL_MEM_FENCE);
      keys[i] = 100 * table[bias + keys[i]] + table[keys[i] - 3000000000L];
    })";
  check_every_way(source, [&](cl_kernel kernel) {
    std::vector<cl_long> keys, expected;
    for (cl_long i = 0; i < 16; ++i) {
      keys.push_back(3'000'000'000 + i * 7 % 16);
      expected.push_back(i * 7 % 16 * 101);
    }
    const Memory data = buffer_of(keys);
    run(kernel, {{16}, {16}}, data, cl_long{-3'000'000'000});
    EXPECT_EQ(read<cl_long>(data), expected);
  });
}

TEST_P(HardKernels, ItemsCanShareASpinLockInOneBitOfAWord) {
  const char* source = R"(kernel void k(volatile global int* x) {
      int old;
      do old = x[0] & ~1; while (atomic_cmpxchg(x, old, old | 1) != old);
      x[1] += get_global_id(0);
      mem_fence(CLK_GLOBAL_MEM_FENCE);
      atomic_and(x, ~1);
    })";
  check_every_way(source, [&](cl_kernel kernel) {
    const Memory data = buffer_of({6, 0});
    run(kernel, {{64}, {64}}, data);
    EXPECT_THAT(read<int>(data), ElementsAre(6, 2016));
  });
}

TEST_P(HardKernels, ItemsCanSpinUntilAllHaveSetTheirFlags) {
  WEFT_NEEDS(has("cl_khr_subgroups"));
  const char* source = R"(kernel void k(volatile global int* flags, int n) {
      atomic_xchg(flags + get_global_id(0), 1);
      for (int raised = 0; raised < n;) {
        raised = 0;
        for (int i = 0; i < n; ++i) raised += atomic_or(flags + i, 0);
      }
    })";
  check_every_way(source, [&](cl_kernel kernel) {
    const Memory flags = buffer<int>(64);
    run(kernel, {{64}, {64}}, flags, 64);
    EXPECT_THAT(read<int>(flags), Each(1));
  });
}

TEST_P(HardKernels, AnUndefinedVectorElementDoesNotPoisonTheOthers) {
  check_every_way(R"(
    kernel void k(global char3* in, global char2* high, global int* whole, global uchar4* pixels) {
      size_t i = get_global_id(0);
      high[i] = in[i].hi;
      whole[i] = as_int(in[i]) & 0xFFFFFF;
      pixels[i] = convert_uchar4((float4)(convert_float3(in[i]), 1e9f));
    })",
                  [&](cl_kernel kernel) {
                    const Memory high = buffer<cl_char2>(64);
                    const Memory whole = buffer<int>(64);
                    const Memory pixels = buffer<cl_uint>(64);
                    run(kernel, {{64}}, buffer_of(std::vector(64, 0x04030201)), high, whole, pixels);
                    EXPECT_EQ(read<cl_char2>(high)[63].s[0], 3);
                    EXPECT_THAT(read<int>(whole), Each(0x030201));
                    EXPECT_EQ(read<cl_uint>(pixels)[63] & 0xFFFFFF, 0x030201U);
                  });
}

TEST_P(HardKernels, ItemsCanShareASpinLock) {
  check_every_way(R"(
    kernel void k(global int* lock, volatile global int* total) {
      while (atomic_cmpxchg(lock, 0, 1) != 0) {}
      *total += 1;
      mem_fence(CLK_GLOBAL_MEM_FENCE);
      atomic_xchg(lock, 0);
    })",
                  [&](cl_kernel kernel) {
                    const Memory total = buffer<int>(1);
                    run(kernel, {{256}, {64}}, buffer<int>(1), total);
                    EXPECT_THAT(read<int>(total), ElementsAre(256));
                  });
}

WEFT_ON_EVERY_DEVICE(HardKernels);
WEFT_ON_EVERY_DEVICE(PrivateArrays);
WEFT_ON_EVERY_DEVICE(Division);

}  // namespace
}  // namespace weft::test
