#pragma once

#include "runtime/programs/executable.h"

namespace weft {

/// The state of a program on one device.
struct Build {
  cl_build_status status = CL_BUILD_NONE;
  std::string options;  ///< For CL_PROGRAM_BUILD_OPTIONS.
  bool has_argument_info = false;
  std::string log;
  std::shared_ptr<const ProgramBinary>
      binary;  ///< From the last compile, link or build, or from the application.
  std::shared_ptr<Executable> executable;
};

struct IntermediateCode {
  Bytes spirv;
  std::vector<SpecConstant> constants;  ///< All the module's specialisation constants.
};

class Program : public Object {
 public:
  static constexpr ObjectKind object_kind = ObjectKind::program;

  Program(Context& context, Source source);
  /// Throws CL_INVALID_VALUE unless at least one of the context's devices accepts the module.
  Program(Context& context, Bytes spirv);
  /// A program with one binary for each device, or with no binaries as the result of clLinkProgram.
  Program(Context& context, Devices devices, std::vector<ProgramBinary> binaries = {});

  Context& context() const { return *context_; }
  const Devices& devices() const { return devices_; }
  const std::optional<Source>& source() const { return source_; }
  /// The source's strings as one, as CL_PROGRAM_SOURCE gives it. Empty if there is no source.
  std::string source_text() const;
  const std::optional<IntermediateCode>& intermediate_code() const { return intermediate_; }
  /// Sets a specialisation constant for later builds. The caller has validated its id and size.
  void specialize(const SpecConstant& constant);
  /// True for the program's devices and for their sub-devices.
  bool has(const Device& device) const { return find(device) < devices_.size(); }
  Build build_on(const Device& device) const;
  /// The answer to CL_PROGRAM_BINARIES, which is empty if there is no binary. It does not change until the
  /// next build, even if more variants are compiled, so it always matches CL_PROGRAM_BINARY_SIZES.
  std::shared_ptr<const Bytes> exported_binary(size_t device_index);

  // Each returns the worst outcome among the devices. The status and the log of each device are in its Build.
  Outcome build(const Devices& devices, const std::string& options);
  Outcome compile(const Devices& devices, const std::string& options, const std::vector<Header>& headers);
  Outcome link(const std::vector<Ref<Program>>& inputs, const std::string& options);

  /// A kernel's hold on its program. The program cannot be rebuilt while one exists, so a Use reads the
  /// builds without locking.
  class Use {
   public:
    /// Throws unless the program has an executable.
    explicit Use(Program& program);
    Use(const Use& other) : Use(*other.program_) {}
    ~Use() { --program_->users_; }

    Program& program() const { return *program_; }
    /// The signature on the first device that the program was built for.
    const ProgramSignature& signature() const { return executable_->signature(); }
    /// True if the kernel at this index exists, with the same arguments, on every device that the program was
    /// built for.
    bool is_on_every_device(size_t kernel) const;
    /// Null if the program was not built for the device.
    std::shared_ptr<Executable> executable_on(const Device& device) const;

   private:
    Ref<Program> program_;
    std::shared_ptr<Executable> executable_;
  };

 private:
  /// The result of a compile, link or build for one device: the compiler's reply, and any variants that were
  /// stored with its module.
  struct Result {
    Reply reply;
    std::vector<NativeVariant> variants = {};
  };
  using Step = std::function<Result(const Device& device, const BuildOptions& options, const Build& before)>;
  using ParseOptions = BuildOptions (*)(std::string_view);

  /// The index of the device, or else of its nearest ancestor, in `devices_`. Past the end if there is none.
  size_t find(const Device& device) const;
  /// Like `find`, but a sub-device that has not been built for gets its parent's index.
  size_t find_build(const Device& device) const;
  /// Runs a compile, link or build for each device, with the mutex unlocked.
  Outcome run_step(const Devices& devices, const std::string& options, ParseOptions parse, const Step& step);
  /// Runs a step for one device, and replaces `build` with what it gives.
  Outcome run_step_on(Device& device, const std::string& options, ParseOptions parse, const Step& step,
                      Build& build) const;
  Result compile_source(const Device& device, CompileRequest request) const;
  Result read_spirv(const Device& device, const BuildOptions& options, ModuleKind kind) const;
  bool can_be_compiled() const { return source_ || intermediate_; }

  Ref<Context> context_;
  Devices devices_;
  std::optional<Source> source_;
  std::optional<IntermediateCode> intermediate_;
  bool is_from_link_ = false;

  mutable std::mutex mutex_;  ///< Guards the members below. It is locked before that of a kernel's Variants.
  std::vector<Build> builds_;
  std::vector<SpecConstant> specialized_;
  std::vector<std::shared_ptr<const Bytes>> exported_;
  bool busy_ = false;              ///< A step is running.
  std::atomic<size_t> users_ = 0;  ///< The number of Use objects.
};

}  // namespace weft
