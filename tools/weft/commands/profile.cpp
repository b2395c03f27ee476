// `weft profile`: times a program's kernels, transfers and builds, as a table and as a trace for Perfetto.
#include <iomanip>
#include <iostream>
#include <map>

#include "commands/commands.h"
#include "commands/programs.h"
#include "json.h"
#include "support/files.h"
#include "text.h"

namespace weft::tool {
namespace {

constexpr const char* profile_footer = R"(Examples:
  weft profile ./app
  weft profile -o blur.json python3 blur.py
  weft profile --json ./app | jq '.rows[0]'

The table goes to standard error. The exit code is the program's.)";

struct ProfileOptions {
  std::string output = "weft-trace.json";
  bool json = false;
};

const char* name_of(Activity activity) {
  return std::array{"kernel", "transfer", "build", "fault"}.at(static_cast<size_t>(activity));
}

/// The sum of the records with the same device, activity and name.
struct Total {
  const TraceRecord* first = nullptr;
  uint64_t count = 0;
  uint64_t nanoseconds = 0;
  uint64_t amount = 0;

  double seconds() const { return static_cast<double>(nanoseconds) / 1e9; }
};

/// Sums the records, and sorts the totals by device and then by descending time.
std::vector<Total> add_up(const std::vector<ProcessTrace>& traces) {
  std::map<std::tuple<std::string, Activity, std::string>, Total> sums;
  for (const ProcessTrace& trace : traces) {
    for (const TraceRecord& record : trace.records) {
      Total& sum = sums[{record.device, record.activity, record.name}];
      sum = {&record, sum.count + 1, sum.nanoseconds + record.end - record.start, sum.amount + record.amount};
    }
  }
  std::vector<Total> totals;
  totals.reserve(sums.size());
  for (const auto& [key, sum] : sums) totals.push_back(sum);
  std::ranges::sort(totals, {},
                    [](const Total& total) { return std::pair(total.first->device, -total.seconds()); });
  return totals;
}

Json with_amount(Json object, Activity activity, uint64_t amount) {
  if (activity != Activity::build) object[activity == Activity::kernel ? "work_items" : "bytes"] = amount;
  return object;
}

Json summary_json(const std::vector<Total>& totals, const ProgramRun& run, const ProfileOptions& options) {
  Json rows = Json::array();
  for (const Total& total : totals) {
    rows.push_back(with_amount({{"device", total.first->device},
                                {"kind", name_of(total.first->activity)},
                                {"name", total.first->name},
                                {"count", total.count},
                                {"seconds", total.seconds()}},
                               total.first->activity, total.amount));
  }
  return {{"schema", 1}, {"exit_code", run.exit_code}, {"trace", options.output}, {"rows", rows}};
}

void print_totals(const std::vector<Total>& totals) {
  const auto print = [](std::string_view kind, const std::array<std::string, 4>& numbers,
                        const std::string& name) {
    std::cerr << "  " << std::left << std::setw(8) << kind << std::right;
    for (const std::string& number : numbers) std::cerr << std::setw(12) << number;
    std::cerr << "  " << printable(name) << '\n';
  };
  if (totals.empty()) std::cerr << "weft: the program ran no kernel, transfer or build on Weft\n";
  std::string device;
  for (const Total& total : totals) {
    const TraceRecord& record = *total.first;
    if (std::exchange(device, record.device) != record.device) {
      std::cerr << '\n' << device << '\n';
      print("", {"count", "total", "mean", "moved"}, "name");
    }
    print(name_of(record.activity),
          {std::to_string(total.count), short_time_text(total.seconds()),
           short_time_text(total.seconds() / static_cast<double>(total.count)),
           record.activity == Activity::transfer ? size_text(total.amount) : ""},
          record.name);
  }
}

/// Formats the traces in the Trace Event Format, with a track for each queue and each building thread.
std::string trace_events(const std::vector<ProcessTrace>& traces) {
  uint64_t origin = UINT64_MAX;
  for (const ProcessTrace& trace : traces)
    for (const TraceRecord& record : trace.records) origin = std::min(origin, record.start);
  const auto microseconds = [](uint64_t nanoseconds) { return static_cast<double>(nanoseconds) / 1e3; };

  std::string events;
  const auto add = [&](const Json& event) {
    events.append(events.empty() ? "" : ",").append(json_text(event, -1));
  };
  for (const auto& [process, records] : traces) {
    std::map<std::pair<std::string, uint64_t>, size_t> tracks;
    for (const TraceRecord& record : records) {
      const auto [track, is_new] = tracks.try_emplace({record.device, record.line}, tracks.size() + 1);
      const Json name = {
          {"name", (record.activity == Activity::build ? "builds for " : "queue on ") + record.device}};
      if (is_new)
        add({{"ph", "M"}, {"name", "thread_name"}, {"pid", process}, {"tid", track->second}, {"args", name}});
      add({{"ph", "X"},
           {"cat", name_of(record.activity)},
           {"name", record.name},
           {"pid", process},
           {"tid", track->second},
           {"ts", microseconds(record.start - origin)},
           {"dur", microseconds(record.end - record.start)},
           {"args", with_amount(Json::object(), record.activity, record.amount)}});
    }
  }
  return "{\"traceEvents\": [\n" + events + "]}\n";
}

Exit profile(const CLI::App& command, const ProfileOptions& options) {
  const std::filesystem::path output = absolute(from_utf8(options.output));
  check_can_write(output);
  ProgramRun run = run_on_weft(command, {.traced = true, .stdout_to_stderr = options.json});
  for (ProcessTrace& trace : run.traces)
    std::erase_if(trace.records,
                  [](const TraceRecord& record) { return record.activity == Activity::fault; });
  const std::vector<Total> totals = add_up(run.traces);
  if (!options.json) print_totals(totals);
  write_text(output, trace_events(run.traces));
  if (options.json)
    std::cout << json_text(summary_json(totals, run, options));
  else
    std::cerr << "\nThe trace for Perfetto is in " << options.output << '\n';
  return static_cast<Exit>(run.exit_code);
}

}  // namespace

Action define_profile(CLI::App& command) {
  const auto options = std::make_shared<ProfileOptions>();
  command.footer(profile_footer);
  expect_program(command);
  command.add_option("-o,--output", options->output, "Where to write the trace")
      ->type_name("FILE")
      ->capture_default_str();
  command.add_flag("--json", options->json,
                   "Print JSON. The program's own output then goes to standard error");
  return [&command, options] { return profile(command, *options); };
}

}  // namespace weft::tool
