// The types that describe a conformance run, its tests and their results.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "text.h"

namespace weft::tool {

enum class Mode : uint8_t { quick, full };

inline std::string name_of(Mode mode) { return mode == Mode::quick ? "quick" : "full"; }

/// Of every `parts` tests in turn, the one at `number`, which counts from 1.
struct Share {
  size_t number = 1;
  size_t parts = 1;

  std::string text() const { return std::to_string(number) + "/" + std::to_string(parts); }
};

/// The settings that all tests of a run share.
struct Conditions {
  std::filesystem::path cts_folder;
  Mode mode;
  Share share;
  double time_limit;      ///< In seconds.
  uint64_t memory_limit;  ///< In bytes.
  std::filesystem::path driver;
  std::string driver_version;
  unsigned device_index;
  std::string device_name;
  std::string device_type;
  unsigned index_in_type;  ///< The index among devices of its type, as the suite counts.
};

struct TestId {
  std::string suite;  ///< Such as "images/clCopyImage".
  std::string name;   ///< Empty if the suite could not list its tests, and so runs as a whole.
  std::vector<std::string> arguments;

  auto operator<=>(const TestId&) const = default;
};

/// Returns a test's name and arguments, as in "2D [small_images]".
inline std::string label_in_suite(const TestId& id) {
  const std::string name = id.name.empty() ? "*" : id.name;
  return id.arguments.empty() ? name : name + " [" + join(id.arguments, " ") + "]";
}

inline std::string label_of(const TestId& id) { return id.suite + "/" + label_in_suite(id); }

struct Test {
  TestId id;
  std::filesystem::path program;
};

enum class Outcome : uint8_t { pass, fail, crash, timeout, out_of_memory, skip };

constexpr std::array all_outcomes = {Outcome::pass,    Outcome::fail,          Outcome::crash,
                                     Outcome::timeout, Outcome::out_of_memory, Outcome::skip};

inline std::string name_of(Outcome outcome) {
  constexpr std::array names = {"pass", "fail", "crash", "timeout", "out_of_memory", "skip"};
  return names[static_cast<size_t>(outcome)];
}

constexpr bool is_failure(Outcome outcome) { return outcome != Outcome::pass && outcome != Outcome::skip; }

struct TestResult {
  TestId id;
  Outcome outcome;
  std::string reason;  ///< One line that explains the outcome. Empty for a pass.
  double seconds;
  uint64_t peak_memory_bytes;
  std::string log;  ///< The log's path, relative to the output folder.
};

}  // namespace weft::tool
