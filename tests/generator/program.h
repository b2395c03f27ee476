// A generated kernel, as a list of steps. Each is a line of OpenCL C together with what that line does.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "type.h"

namespace weft::generator {

class Item;

using Label = int;

struct Step {
  int indent = 0;
  std::string text;                   ///< Empty for a jump or a label that the syntax implies.
  std::function<void(Item&)> action;  ///< May be empty.
  std::optional<Label> label;
};

/// A pointer's value is the number of its array and an offset in bytes.
struct Array {
  enum Kind {
    input,
    output,
    scratch,  ///< A buffer of zeros for locks and flags, which the evaluator does not model.
    local_argument,
    local_variable,
    private_variable
  };

  std::string name;
  Kind kind = input;
  Type element;
  int bytes = 0;      ///< A bound on the accesses. A buffer ends at the last element that a launch touches.
  uint64_t seed = 0;  ///< Of an input's or an output's initial contents.
  size_t padded = 0;  ///< The buffer's least size, which makes the driver treat it as large.
  int overlaps = -1;  ///< The array whose memory this one shares in an overlapping launch,
  int origin = 0;     ///< and the byte of that array at which it starts.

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
  bool guard_at_end = true;  ///< Whether it is the end or the start of each buffer that meets a guard page.
  int sub_group_size = 1;    ///< Comes from the driver, as `local` does for a null local size.

  uint64_t groups(int dimension) const { return (global[dimension] - 1) / local[dimension] + 1; }
  bool operator==(const Launch&) const = default;
};

struct Program {
  std::string options;
  bool observes_groups = true;
  bool uses_sub_groups = false;
  bool may_be_scalar = false;  ///< It has a feature for which the compiler may choose a gang of one.
  std::vector<Step> steps;
  Label entry = 0;
  int variable_count = 0;
  /// Those that are not variables are the kernel's first arguments, in order. Launch::arguments follow.
  std::vector<Array> arrays;
  std::vector<Launch> launches;
  /// Sets of steps that may be left out together, for shrinking. Outer statements come after inner ones.
  std::vector<std::vector<size_t>> optional_parts;

  std::string source() const {
    std::string text;
    for (const Step& step : steps)
      if (!step.text.empty()) text += std::string(2 * step.indent, ' ') + step.text + '\n';
    return text;
  }
};

/// In kernel.cpp.
Program generate(uint64_t seed, int launch_count, bool for_spirv);

}  // namespace weft::generator
