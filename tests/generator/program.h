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
  enum Kind { input, output, local_argument, local_variable, private_variable };

  std::string name;
  Kind kind = input;
  int bytes = 0;
  std::vector<uint8_t> initial;  ///< For a buffer.
};

// Every launch keeps to these, so that the generator knows the bounds of each index.
constexpr int most_group_items = 128;
constexpr int most_items = 512;
constexpr int most_groups = 12;
constexpr int largest_small_offset = 300;
constexpr int largest_argument = 40;

struct Launch {
  int dimensions = 1;
  std::array<uint64_t, 3> global{1, 1, 1};
  std::array<uint64_t, 3> local{1, 1, 1};
  std::array<uint64_t, 3> offset{};
  std::array<int32_t, 2> arguments{};

  uint64_t groups(int dimension) const { return (global[dimension] - 1) / local[dimension] + 1; }
};

struct Program {
  std::string options;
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
Program generate(uint64_t seed, int launch_count);

}  // namespace weft::generator
