#include "runtime/programs/program.h"

#include <algorithm>
#include <filesystem>

#include "client/cache.h"
#include "client/compiler.h"
#include "protocol/digest.h"
#include "runtime/programs/binaries.h"
#include "runtime/schedule/trace.h"
#include "support/files.h"

namespace weft {
namespace {

/// Stores a new binary in a build, and marks the build as successful. Returns false and logs why if the
/// device cannot run one of the kernels.
bool install_binary(ProgramBinary made, Device& device, const BuildOptions& options, Build& build) try {
  const auto binary = std::make_shared<ProgramBinary>(std::move(made));
  if (binary->module.kind == ModuleKind::executable) {
    if (const auto need = unmet_requirement(binary->module.signature, device.capabilities()))
      fail(CL_BUILD_PROGRAM_FAILURE, *need);
    const auto executable = std::make_shared<Executable>(device, binary);
    build.log += executable->trial_compile(options.lists_resources);
    build.executable = executable;
  }
  build.status = CL_BUILD_SUCCESS;
  build.binary = binary;
  return true;
} catch (const Error& error) {
  build.log += concat("error: ", error.what(), "\n");
  return false;
}

bool have_same_arguments(const KernelSignature& a, const KernelSignature& b) {
  return std::ranges::equal(a.arguments, b.arguments, [](const KernelArgument& x, const KernelArgument& y) {
    return x.kind == y.kind && x.size == y.size;
  });
}

}  // namespace

Program::Program(Context& context, Source source) : Program(context, context.devices()) {
  source_ = std::move(source);
  is_from_link_ = false;
}

Program::Program(Context& context, Bytes spirv) : Program(context, context.devices()) {
  Reply reply;
  for (const Ref<Device>& device : devices_)
    if (!reply.constants)
      reply = ask_compiler(SpirvRequest{.language = device->capabilities().language(), .module = spirv});
  if (!reply.constants) fail(CL_INVALID_VALUE, reply.log);
  intermediate_ = {std::move(spirv), std::move(*reply.constants)};
  is_from_link_ = false;
}

Program::Program(Context& context, Devices devices, std::vector<ProgramBinary> binaries)
    : Object(object_kind),
      context_(context),
      devices_(std::move(devices)),
      is_from_link_(binaries.empty()),
      builds_(devices_.size()),
      exported_(devices_.size()) {
  for (size_t i = 0; i < binaries.size(); ++i)
    builds_[i].binary = std::make_shared<ProgramBinary>(std::move(binaries[i]));
}

std::string Program::source_text() const {
  std::string text;
  if (!source_) return text;
  for (std::string_view part : *source_) {
    while (part.ends_with('\0')) part.remove_suffix(1);  // A length often counts the final NUL.
    text += part;
  }
  return text;
}

size_t Program::find(const Device& device) const {
  const size_t index = std::ranges::find(devices_, &device, &Ref<Device>::get) - devices_.begin();
  return index == devices_.size() && device.parent() != nullptr ? find(*device.parent()) : index;
}

size_t Program::find_build(const Device& device) const {
  const size_t index = find(device);
  if (device.parent() == nullptr || !has(*device.parent())) return index;
  return builds_[index].status != CL_BUILD_NONE || builds_[index].binary ? index
                                                                         : find_build(*device.parent());
}

Build Program::build_on(const Device& device) const {
  const std::scoped_lock lock(mutex_);
  return has(device) ? builds_[find_build(device)] : Build{};
}

std::shared_ptr<const Bytes> Program::exported_binary(size_t device_index) {
  const std::scoped_lock lock(mutex_);
  const Build& build = builds_[device_index];
  if (!build.binary) return std::make_shared<Bytes>();
  std::shared_ptr<const Bytes>& bytes = exported_[device_index];
  if (!bytes)
    bytes =
        std::make_shared<Bytes>(encode_binary(build.executable ? build.executable->binary() : *build.binary));
  return bytes;
}

void Program::specialize(const SpecConstant& constant) {
  const std::scoped_lock lock(mutex_);
  std::erase_if(specialized_, [&](const SpecConstant& earlier) { return earlier.id == constant.id; });
  specialized_.push_back(constant);
}

Outcome Program::build(const Devices& devices, const std::string& options) {
  require(!is_from_link_, CL_INVALID_OPERATION, "a program that clLinkProgram created cannot be built");
  return run_step(devices, options, parse_compile_options,
                  [&](const Device& device, const BuildOptions& parsed, const Build& before) -> Result {
                    if (source_) return compile_source(device, {.options = parsed, .link = true});
                    if (intermediate_) return read_spirv(device, parsed, ModuleKind::executable);
                    const ProgramBinary& binary = *before.binary;
                    if (binary.module.kind != ModuleKind::executable)
                      return {ask_compiler(LinkRequest{.inputs = {binary.module}})};
                    return {{.outcome = Outcome::success, .module = binary.module}, binary.variants};
                  });
}

Outcome Program::compile(const Devices& devices, const std::string& options,
                         const std::vector<Header>& headers) {
  require(can_be_compiled(), CL_INVALID_OPERATION, "the program has neither source nor SPIR-V");
  return run_step(devices, options, parse_compile_options,
                  [&](const Device& device, const BuildOptions& parsed, const Build&) {
                    if (intermediate_) return read_spirv(device, parsed, ModuleKind::object);
                    return compile_source(device, {.options = parsed, .headers = headers});
                  });
}

Outcome Program::link(const std::vector<Ref<Program>>& inputs, const std::string& options) {
  Devices devices;
  std::map<const Device*, std::vector<PortableModule>> modules_for;
  for (const Ref<Device>& device : devices_) {
    std::vector<PortableModule>& modules = modules_for[device.get()];
    for (const Ref<Program>& input : inputs) {
      const Build build = input->build_on(*device);
      require(build.status != CL_BUILD_IN_PROGRESS, CL_INVALID_OPERATION,
              "an input program is still being compiled");
      if (build.binary && build.binary->module.kind != ModuleKind::executable)
        modules.push_back(build.binary->module);
    }
    if (modules.empty()) continue;
    require(modules.size() == inputs.size(), CL_INVALID_OPERATION,
            "for one of the devices, only some of the input programs are compiled objects or libraries");
    devices.push_back(device);
  }
  require(!devices.empty(), CL_INVALID_OPERATION, "no input program is a compiled object or a library");
  return run_step(devices, options, parse_link_options,
                  [&](const Device& device, const BuildOptions& parsed, const Build&) {
                    return Result{ask_compiler(LinkRequest{modules_for[&device], parsed})};
                  });
}

Program::Result Program::compile_source(const Device& device, CompileRequest request) const {
  std::error_code ignored;
  request.language = device.capabilities().language();
  request.source = *source_;
  request.working_folder = to_utf8(std::filesystem::current_path(ignored));
  request.keeps_lines = settings().check || settings().traces_code;
  if (settings().traces_code) {
    request.source_path = concat(digest_of(bytes_of(source_text())).substr(0, 8), ".cl");
    trace(TracedSource{request.source_path, source_text()});
  } else if (request.options.debug) {
    if (const auto path = keep_in_cache("source.cl", bytes_of(source_text())))
      request.source_path = to_utf8(*path);
  }
  return {ask_compiler(request)};
}

Program::Result Program::read_spirv(const Device& device, const BuildOptions& options,
                                    ModuleKind kind) const {
  std::unique_lock lock(mutex_);
  const SpirvRequest request{
      device.capabilities().language(),          intermediate_.value().spirv, options, specialized_, kind,
      settings().check || settings().traces_code};
  lock.unlock();
  return {ask_compiler(request)};
}

Outcome Program::run_step_on(Device& device, const std::string& options, ParseOptions parse, const Step& step,
                             Build& build) const {
  const TracedBuild traced("(programs)", device.properties().name);
  BuildOptions parsed;
  Result result;
  try {
    parsed = parse(options);
    result = step(device, parsed, build);
  } catch (const InvalidOptions& error) {
    result.reply = {Outcome::invalid_options, concat("error: ", error.what(), "\n")};
  }
  auto& [reply, variants] = result;
  // A program that was created from a binary cannot be built again without it, so a failure keeps the binary.
  Build next{CL_BUILD_ERROR, options, parsed.argument_info, std::move(reply.log),
             can_be_compiled() ? nullptr : build.binary};
  if (reply.module && !install_binary({std::move(*reply.module), std::move(variants)}, device, parsed, next))
    reply.outcome = Outcome::failure;
  build = std::move(next);
  return reply.outcome;
}

Outcome Program::run_step(const Devices& devices, const std::string& options, ParseOptions parse,
                          const Step& step) {
  std::unique_lock lock(mutex_);
  require(!busy_, CL_INVALID_OPERATION, "the program is being built");
  require(users_ == 0, CL_INVALID_OPERATION,
          "the program cannot be built again while kernel objects are attached to it");
  std::vector<Build> builds = builds_;
  busy_ = true;
  for (const Ref<Device>& device : devices) builds_[find(*device)].status = CL_BUILD_IN_PROGRESS;
  lock.unlock();

  Outcome worst = Outcome::success;
  std::exception_ptr failure;
  try {
    for (const Ref<Device>& device : devices) {
      const size_t index = find(*device);
      worst = std::max(worst, run_step_on(*devices_[index], options, parse, step, builds[index]));
    }
  } catch (...) {
    failure = std::current_exception();
  }

  lock.lock();
  builds_ = std::move(builds);
  std::ranges::fill(exported_, nullptr);
  busy_ = false;
  if (failure) std::rethrow_exception(failure);
  return worst;
}

Program::Use::Use(Program& program) : program_(program) {
  const std::scoped_lock lock(program.mutex_);
  const auto built =
      std::ranges::find_if(program.builds_, [](const Build& build) { return !!build.executable; });
  require(built != program.builds_.end() && !program.busy_, CL_INVALID_PROGRAM_EXECUTABLE,
          "the program has not been built");
  executable_ = built->executable;
  ++program.users_;
}

bool Program::Use::is_on_every_device(size_t kernel) const {
  const KernelSignature& wanted = signature().kernels[kernel];
  return std::ranges::all_of(program_->builds_, [&](const Build& build) {
    if (!build.executable || build.executable == executable_) return true;
    const auto& kernels = build.executable->signature().kernels;
    const auto twin = std::ranges::find(kernels, wanted.name, &KernelSignature::name);
    return twin != kernels.end() && have_same_arguments(*twin, wanted);
  });
}

std::shared_ptr<Executable> Program::Use::executable_on(const Device& device) const {
  return program_->has(device) ? program_->builds_[program_->find_build(device)].executable : nullptr;
}

}  // namespace weft
