// `weft run`: runs a kernel with no host program.
#include <charconv>
#include <iostream>

#include "commands/commands.h"
#include "files.h"
#include "json.h"
#include "run/session.h"
#include "support/environment.h"
#include "support/files.h"
#include "support/text.h"
#include "text.h"
#include "traces/faults.h"

namespace weft::tool {
namespace {

constexpr const char* run_footer = R"(Values:
  3.5  1,2,3             A number, a vector, or the elements of a buffer
  zeros:N  range:N       A buffer of zeros, or of 0, 1, 2 and so on. N may be WIDTHxHEIGHT
  random:N               A buffer of numbers in [0, 1), or of any integers. Every run gets the same
  FILE.npy  FILE.png     Numbers or pixels, converted to the argument's type
  FILE                   Raw bytes
  N                      For a local argument, how many elements it has
  linear,edge            For a sampler. The other words are nearest, clamp, repeat, mirror and normalized

Examples:
  weft run saxpy.cl a=2 x=1,2,3 y=10,20,30
  weft run --check --local 64 sum.cl in=data.npy out=zeros:1 partial=64 --global 4096
  weft run blur.cl in=photo.png out=zeros:640x480 --save out=blurred.png)";

struct RunOptions {
  std::string file;
  std::vector<std::string> values;
  std::string kernel;
  std::string global;
  std::string local;
  std::string device = "0";
  std::string build_options;
  std::vector<std::string> saves;
  unsigned repeats = 1;
  bool check = false;
  bool json = false;
};

cl_device_id choose_device(const Driver& driver, const std::string& wanted) {
  for (size_t index = 0; cl_device_id device : driver.devices())
    if (wanted == concat(index++) || wanted == CLI::detail::to_lower(driver.device_type(device)))
      return device;
  throw Failure(Exit::no_driver,
                "--device: there is no device '" + printable(wanted) + "'; `weft info` lists the devices");
}

const KernelSignature& choose_kernel(const ProgramSignature& program, const RunOptions& options) {
  std::vector<std::string> names;
  for (const KernelSignature& kernel : program.kernels) {
    if (options.kernel.empty() ? program.kernels.size() == 1 : kernel.name == options.kernel) return kernel;
    names.push_back(kernel.name);
  }
  throw Failure(Exit::bad_input,
                options.file + (names.empty() ? ": the program has no kernel"
                                              : ": --kernel must name one of " + join(names, ", ")));
}

LaunchSizes sizes_for(const KernelSignature& kernel, const std::vector<RunArgument>& arguments,
                      const RunOptions& options) {
  LaunchSizes sizes;
  const auto output = std::ranges::find_if(arguments, &RunArgument::may_be_written);
  if (!options.global.empty())
    sizes.global = parse_sizes(options.global, "--global");
  else if (output != arguments.end() && !output->extent.empty() && output->extent.size() <= 3)
    sizes.global = output->extent;
  else
    throw Failure(Exit::bad_input,
                  "--global is required: the size cannot be taken from a writable buffer or image");
  if (!options.local.empty())
    sizes.local = parse_sizes(options.local, "--local");
  else if (kernel.required_local_size[0] != 0)
    sizes.local.assign(kernel.required_local_size.begin(),
                       kernel.required_local_size.begin() + sizes.global.size());
  if (!sizes.local.empty() && sizes.local.size() != sizes.global.size())
    throw Failure(Exit::bad_input, concat("--local has ", sizes.local.size(),
                                          " dimensions, but the global size has ", sizes.global.size()));
  return sizes;
}

struct Save {
  const RunArgument* argument;
  std::string file;
};

/// Parses and validates one --save option, so that errors are reported before the kernel runs.
Save plan_save(const std::string& word, const std::vector<RunArgument>& arguments) try {
  const std::string name = word.substr(0, word.find('='));
  const auto argument =
      std::ranges::find_if(arguments, [&](const RunArgument& one) { return one.parameter.name == name; });
  if (argument == arguments.end() || !argument->is_memory() || word.size() <= name.size() + 1)
    throw std::invalid_argument("expected a buffer or image argument and a file, as in out=result.npy");
  const Save save{&*argument, word.substr(name.size() + 1)};
  if (has_extension(save.file, ".png")) check_fits_png(argument->data.shape);
  check_can_write(from_utf8(save.file));
  return save;
} catch (const std::invalid_argument& error) {
  throw Failure(Exit::bad_input, "--save " + word + ": " + error.what());
}

std::string contents_of(const Save& save) {
  if (has_extension(save.file, ".npy")) return write_npy(save.argument->numbers());
  if (has_extension(save.file, ".png")) return write_png(save.argument->numbers());
  return std::string(text_of(save.argument->data.bytes));
}

/// Formats an element as the shortest text that parses back to the same value.
std::string number_text(const Array& array, size_t index) {
  std::array<char, 32> text{};
  const auto write = [&](auto value) { std::to_chars(text.data(), text.data() + text.size(), value); };
  if (array.type.kind == 'f' && array.type.bytes < 8)
    write(static_cast<float>(as_double(array.at(index))));
  else
    std::visit(write, array.at(index));
  return text.data();
}

/// Infinities and NaNs become strings, since JSON has no numbers for them.
Json numbers_json(const Array& array) {
  Json numbers = Json::array();
  for (size_t i = 0; i < array.count(); ++i) {
    const std::string text = number_text(array, i);
    numbers.push_back(std::isfinite(as_double(array.at(i))) ? Json::parse(text == "-0" ? "-0.0" : text)
                                                            : Json(text));
  }
  return numbers;
}

void print_result(const RunArgument& argument) {
  constexpr size_t max_shown = 64;
  const Array array = argument.numbers();
  std::cout << argument.parameter.name << " =";
  for (size_t i = 0; i < array.count(); ++i) {
    if (i == max_shown / 2 && array.count() > max_shown) {
      std::cout << " ... " << array.count() - max_shown << " more ...";
      i = array.count() - max_shown / 2;
    }
    std::cout << ' ' << number_text(array, i);
  }
  std::cout << '\n';
}

Exit run(const RunOptions& options) {
  if (options.check) set_environment_variable("WEFT_CHECK", "1");
  std::optional<TraceFolder> traces;
  if (options.check && options.json) traces.emplace();
  const Driver driver({});
  cl_device_id device = choose_device(driver, options.device);
  RunSession session(driver, device);
  const ProgramSignature program = session.build(options.file, options.build_options);
  const KernelSignature& kernel = choose_kernel(program, options);
  std::vector<RunArgument> arguments = read_arguments(kernel, options.values);
  const LaunchSizes sizes = sizes_for(kernel, arguments, options);
  std::vector<Save> saves;
  saves.reserve(options.saves.size());
  for (const std::string& word : options.saves) saves.push_back(plan_save(word, arguments));
  if (options.json && kernel.uses_printf)
    throw Failure(
        Exit::bad_input,
        "--json cannot be used with a kernel that calls printf, whose output would corrupt the JSON");

  const std::string device_name = driver.device_text(device, CL_DEVICE_NAME);
  Json report{{"schema", 1}, {"kernel", kernel.name}, {"device", device_name}, {"global", sizes.global}};
  const auto print_json = [&] {
    if (traces) CheckSummary(traces->read()).add_to(report);
    std::cout << json_text(report);
  };
  double seconds = 0;
  try {
    seconds = session.run(kernel.name, arguments, sizes, options.repeats);
  } catch (const Failure& failure) {
    if (traces && failure.code == Exit::failed) print_json();
    throw;
  }
  for (const Save& save : saves) write_text(from_utf8(save.file), contents_of(save));

  Json results = Json::object();
  for (const RunArgument& argument : arguments) {
    if (!argument.may_be_written() || std::ranges::count(saves, &argument, &Save::argument) > 0) continue;
    if (options.json)
      results[argument.parameter.name] = numbers_json(argument.numbers());
    else
      print_result(argument);
  }
  report.update({{"seconds", seconds}, {"results", results}});
  if (options.json)
    print_json();
  else
    std::cout << kernel.name << " ran on " << device_name << " in " << short_time_text(seconds) << '\n';
  return Exit::success;
}

}  // namespace

Action define_run(CLI::App& command) {
  const auto options = std::make_shared<RunOptions>();
  command.footer(run_footer);
  command.add_option("FILE", options->file, "An OpenCL C source or a SPIR-V module")->required();
  command.add_option("ARGUMENT", options->values,
                     "The kernel's arguments. Values without a name are assigned in order");
  command.add_option("--kernel", options->kernel, "The kernel to run, if there are several")
      ->type_name("NAME");
  command
      .add_option("--global", options->global,
                  "The global size. The default is the shape of the first writable argument")
      ->type_name("XxYxZ");
  command.add_option("--local", options->local, "The local size")->type_name("XxYxZ");
  command.add_option("--device", options->device, "The device's number in `weft info`, or cpu or gpu")
      ->type_name("DEVICE");
  command.add_option("--options", options->build_options, "Build options, as for clBuildProgram")
      ->type_name("TEXT");
  command
      .add_option("--save", options->saves, "Write a result as .npy, .png or raw bytes, and do not print it")
      ->type_name("NAME=FILE")
      ->allow_extra_args(false);
  command.add_option("--repeat", options->repeats, "Run this many times, and report the best time")
      ->check(CLI::Range(1U, 1'000'000U).description(""));
  command.add_flag("--check", options->check, "Check the kernel, as `weft exec --check` does");
  command.add_flag("--json", options->json, "Print JSON");
  return [options] { return run(*options); };
}

}  // namespace weft::tool
