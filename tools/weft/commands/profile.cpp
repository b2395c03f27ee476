// `weft profile`: times a program's kernels, transfers and builds, as a table and as a trace for Perfetto.
#include <iomanip>
#include <iostream>
#include <map>

#include "commands/commands.h"
#include "commands/programs.h"
#include "json.h"
#include "support/environment.h"
#include "support/files.h"
#include "support/text.h"
#include "text.h"
#include "traces/faults.h"
#include "traces/hot_kernels.h"

namespace weft::tool {
namespace {

constexpr const char* profile_footer = R"(Examples:
  weft profile ./app
  weft profile --report ./app
  weft profile -o blur.json python3 blur.py
  weft profile --json ./app | jq '.rows[0]'

The table goes to standard error. The exit code is the program's.)";

struct ProfileOptions {
  std::string output = "weft-trace.json";
  bool json = false;
  bool report = false;
};

Json with_amount(Json object, Activity activity, uint64_t amount) {
  if (activity == Activity::kernel || activity == Activity::transfer)
    object[activity == Activity::kernel ? "work_items" : "bytes"] = amount;
  return object;
}

Json summary_json(const std::vector<Total>& totals, const std::vector<KernelReport>& reports,
                  const ProgramRun& run, const ProfileOptions& options) {
  Json rows = Json::array();
  for (const Total& total : totals) {
    rows.push_back(with_amount({{"device", total.first->device},
                                {"kind", name_of(total.first->activity)},
                                {"name", total.first->name},
                                {"count", total.count},
                                {"failed", total.failures},
                                {"seconds", total.seconds()}},
                               total.first->activity, total.amount));
    if (total.first->code) rows.back()["program"] = total.program();
    const auto report = std::ranges::find(reports, &total, &KernelReport::kernel);
    if (report == reports.end()) continue;
    for (const Remark& remark : report->remarks)
      rows.back()["report"].push_back({{"file", remark.file}, {"line", remark.line}, {"text", remark.text}});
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
    const TimedWork& record = *total.first;
    if (std::exchange(device, record.device) != record.device) {
      std::cerr << '\n' << device << '\n';
      print("", {"count", "total", "mean", "moved"}, "name");
    }
    print(name_of(record.activity),
          {std::to_string(total.count), short_time_text(total.seconds()),
           short_time_text(total.seconds() / static_cast<double>(total.count)),
           record.activity == Activity::transfer ? size_text(total.amount) : ""},
          total.label + (total.failures == 0 ? "" : concat(" (", total.failures, " failed)")));
  }
}

/// Formats the traces in the Trace Event Format, with a track for each queue and each building thread.
std::string trace_events(const std::vector<ProcessTrace>& traces) {
  uint64_t origin = UINT64_MAX;
  for (const ProcessTrace& trace : traces)
    for (const TimedWork& record : trace.work) origin = std::min(origin, record.start);
  const auto microseconds = [](uint64_t nanoseconds) { return static_cast<double>(nanoseconds) / 1e3; };

  std::string events;
  const auto add = [&](const Json& event) {
    events.append(events.empty() ? "" : ",").append(json_text(event, -1));
  };
  for (const ProcessTrace& trace : traces) {
    const uint64_t process = trace.process;
    std::map<std::pair<std::string, uint64_t>, size_t> tracks;
    for (const TimedWork& record : trace.work) {
      const auto [track, is_new] = tracks.try_emplace({record.device, record.line}, tracks.size() + 1);
      const char* kind = record.activity == Activity::build ? "builds for "
                         : record.line == 0                 ? "replayed on "
                                                            : "queue on ";
      const Json name = {{"name", kind + record.device}};
      if (is_new)
        add({{"ph", "M"}, {"name", "thread_name"}, {"pid", process}, {"tid", track->second}, {"args", name}});
      add({{"ph", "X"},
           {"cat", name_of(record.activity)},
           {"name", record.name},
           {"pid", process},
           {"tid", track->second},
           {"ts", microseconds(record.start - origin)},
           {"dur", microseconds(record.end - record.start)},
           {"args", with_amount({{"failed", record.has_failed}}, record.activity, record.amount)}});
    }
  }
  return "{\"traceEvents\": [\n" + events + "]}\n";
}

Exit profile(const CLI::App& command, const ProfileOptions& options) {
  const std::filesystem::path output = absolute(from_utf8(options.output));
  check_can_write(output);
  if (options.report) set_environment_variable("WEFT_TRACE_CODE", "1");
  const ProgramRun run = run_on_weft(
      command, {.traced = true, .stdout_to_stderr = options.json, .needs_sources = options.report});
  std::cerr << CheckSummary(run.traces).faults_text();
  const std::vector<Total> totals = add_up(run.traces);
  if (!options.json) print_totals(totals);
  write_text(output, trace_events(run.traces));
  const std::vector<KernelReport> reports =
      report_on_hottest(totals, run.traces, from_utf8(options.output).replace_extension("sources"));
  if (options.json) {
    std::cout << json_text(summary_json(totals, reports, run, options));
  } else {
    for (const auto& [kernel, remarks] : reports)
      std::cerr << '\n'
                << printable(kernel->label) << ", " << short_time_text(kernel->seconds()) << ":\n"
                << format_remarks(remarks);
    std::cerr << "\nThe trace for Perfetto is in " << options.output << '\n';
  }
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
  command.add_flag("--report", options->report,
                   "Report by source line how the hottest kernels are vectorised, and save their sources");
  command.add_flag("--json", options->json,
                   "Print JSON. The program's own output then goes to standard error");
  return [&command, options] { return profile(command, *options); };
}

}  // namespace weft::tool
