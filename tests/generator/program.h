// A generated kernel, as a list of steps. A step pairs a line of OpenCL C with a function that performs that
// line in the evaluator.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "type.h"

namespace weft::generator {

class WorkItem;

using Label = int;

struct Step {
  int indent = 0;
  /// The line of OpenCL C. Empty for a jump or a label that the syntax implies.
  std::string text;
  std::function<void(WorkItem&)> action;  ///< What the evaluator does at this step. May be null.
  std::optional<Label> label;
};

/// A buffer, a local array or a private array. The evaluator represents a pointer as an index into
/// Program::arrays and an offset in bytes.
struct Array {
  enum Kind {
    input,
    output,
    scratch,  ///< A zeroed buffer for locks and flags. The evaluator does not model its contents.
    local_argument,
    local_variable,
    private_variable
  };

  std::string name;
  Kind kind = input;
  Type element;
  /// The size that accesses must stay within. The actual buffer ends at the last element that a launch
  /// accesses.
  int bytes = 0;
  uint64_t seed = 0;  ///< Seeds the initial contents of an input or output buffer.
  size_t padded = 0;  ///< The buffer's minimum size in bytes, set to make the driver treat it as large.
  int overlaps = -1;  ///< The index of the array that this one aliases if Launch::overlapping is set, or -1.
  int origin = 0;     ///< The byte offset at which this array starts within the one that it aliases.
  bool starts_uninitialized = false;  ///< For a buffer, whose results are then not compared.

  bool is_buffer() const { return kind <= scratch; }
};

struct Launch {
  int dimensions = 1;
  std::array<uint64_t, 3> global{1, 1, 1};
  std::array<uint64_t, 3> local{1, 1, 1};
  std::array<uint64_t, 3> offset{};
  std::array<int32_t, 2> arguments{};
  bool null_local_size = false;
  bool overlapping = false;
  bool guard_at_end = true;  ///< True if each buffer ends at a guard page, false if it starts at one.
  /// Queried from the driver before the launch, as is `local` for a null local size.
  int sub_group_size = 1;

  uint64_t groups(int dimension) const { return (global[dimension] - 1) / local[dimension] + 1; }
  bool operator==(const Launch&) const = default;
};

struct Program {
  std::string options;
  bool observes_groups = true;
  bool uses_sub_groups = false;
  /// The kernel uses a feature for which the compiler may decline to vectorise it.
  bool may_be_scalar = false;
  bool has_planted_fault = false;
  std::vector<Step> steps;
  Label entry = 0;
  int variable_count = 0;
  /// The buffers and local arguments among these arrays are the kernel's first arguments, in this order.
  /// Launch::arguments follow them.
  std::vector<Array> arrays;
  std::vector<Launch> launches;
  /// Sets of steps that the shrinker may remove together. A compound statement is listed after the statements
  /// inside it.
  std::vector<std::vector<size_t>> optional_parts;

  std::string source() const {
    std::string text;
    for (const Step& step : steps)
      if (!step.text.empty()) text += std::string(2 * step.indent, ' ') + step.text + '\n';
    return text;
  }
};

struct Audience {
  bool for_spirv = false;  ///< Avoids what llvm-spirv 15 cannot translate.
  bool for_gpu = false;    ///< Avoids what only the CPU device allows.
  bool for_checker =
      false;  ///< Has no divergent barrier, and for even seeds may have a race or an uninitialised value.
  // What the GPU has.
  bool doubles = true;
  bool long_atomics = true;
  bool independent_sub_groups = true;
  int sub_group_size = 32;
};

/// Generates the program for `seed`. Defined in write/kernel.cpp.
Program generate(uint64_t seed, int launch_count, Audience audience);

}  // namespace weft::generator
