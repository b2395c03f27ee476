#pragma once

#include "runtime/programs/executable.h"

namespace weft {

/// A program on one device.
struct Build {
  cl_build_status status = CL_BUILD_NONE;
  std::string options;  ///< As the application gave them.
  bool has_argument_info = false;
  std::string log;
  std::shared_ptr<const ProgramBinary> binary;  ///< What the last step made, or what the application gave.
  std::shared_ptr<Executable> executable;
};

struct IntermediateCode {
  Bytes spirv;
  std::vector<SpecConstant> constants;  ///< All that it has.
};

class Program : public Object {
 public:
  static constexpr ObjectKind object_kind = ObjectKind::program;

  Program(Context& context, Source source);
  /// Throws unless one of the devices takes the module.
  Program(Context& context, Bytes spirv);
  /// With a binary for each device, or with none as the target of a link.
  Program(Context& context, Devices devices, std::vector<ProgramBinary> binaries = {});

  Context& context() const { return *context_; }
  const Devices& devices() const { return devices_; }
  const std::optional<Source>& source() const { return source_; }
  /// The source's strings as one, as CL_PROGRAM_SOURCE gives it. Empty if there is no source.
  std::string source_text() const;
  const std::optional<IntermediateCode>& intermediate_code() const { return intermediate_; }
  /// For later builds. The caller has checked the constant.
  void specialize(const SpecConstant& constant);
  /// Whether it is one of the program's devices, or a part of one.
  bool has(const Device& device) const { return find(device) < devices_.size(); }
  Build build_on(const Device& device) const;
  /// Empty if there is none. The bytes stay the same until the next build, so that they fit the size given
  /// before.
  std::shared_ptr<const Bytes> exported_binary(size_t device_index);

  // Each returns the worst outcome of its devices, and leaves the details in their builds.
  Outcome build(const Devices& devices, const std::string& options);
  Outcome compile(const Devices& devices, const std::string& options, const std::vector<Header>& headers);
  Outcome link(const std::vector<Ref<Program>>& inputs, const std::string& options);

  /// A program cannot be built again while one of these lives, so they read its builds without a lock.
  class Use {
   public:
    /// Throws unless the program has an executable.
    explicit Use(Program& program);
    Use(const Use& other) : Use(*other.program_) {}
    ~Use() { --program_->users_; }

    Program& program() const { return *program_; }
    /// Of the first device that it was built for.
    const ProgramSignature& signature() const { return executable_->signature(); }
    /// Whether each device that it was built for has this kernel, with the same arguments.
    bool is_on_every_device(size_t kernel) const;
    /// Null if the program was not built for the device.
    std::shared_ptr<Executable> executable_on(const Device& device) const;

   private:
    Ref<Program> program_;
    std::shared_ptr<Executable> executable_;
  };

 private:
  /// What a step gives for one device: the compiler's reply, and any native code that goes with its module.
  struct Result {
    Reply reply;
    std::vector<NativeVariant> variants = {};
  };
  using Step = std::function<Result(const Device& device, const BuildOptions& options, const Build& before)>;
  using ParseOptions = BuildOptions (*)(std::string_view);

  size_t find(const Device& device) const;
  /// The same, except that a sub-device with no build of its own has its parent's.
  size_t find_build(const Device& device) const;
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

  mutable std::mutex mutex_;
  std::vector<Build> builds_;
  std::vector<SpecConstant> specialized_;
  std::vector<std::shared_ptr<const Bytes>> exported_;
  bool busy_ = false;
  std::atomic<size_t> users_ = 0;
};

}  // namespace weft
