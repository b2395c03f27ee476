// Program binaries in every format version that a release has written must still load and run correctly.
#include "harness/every_device.h"
#include "protocol/binary.h"
#include "support/files.h"

namespace weft::test {
namespace {

using testing::ElementsAre;

class StoredBinaries : public EveryDevice {
 protected:
  Bytes sample(const std::string& name) const {
    const auto bits = info<cl_uint>(clGetDeviceInfo, device(), CL_DEVICE_ADDRESS_BITS);
    return read_file(std::filesystem::path(WEFT_SAMPLE_FOLDER) / (name + "." + std::to_string(bits))).value();
  }

  /// Returns the names of the sample sets that were made with this build's LLVM version or an older one. The
  /// Windows release has the oldest LLVM.
  std::vector<std::string> readable_sets() const {
    const auto llvm_of = [](const Bytes& binary) { return decode_binary(binary).module.llvm_version; };
    std::vector<std::string> sets{"format-1-llvm19"};
    if (llvm_of(binary_of(build("kernel void k() {}"))) >= llvm_of(sample("format-1.executable")))
      sets.emplace_back("format-1");
    return sets;
  }

  Program load(const Bytes& binary) const {
    const unsigned char* bytes = binary.data();
    const size_t size = binary.size();
    cl_device_id target = device();
    return Program(create(clCreateProgramWithBinary, context(), 1, &target, &size, &bytes, nullptr));
  }

  cl_int status_of_loading(const Bytes& binary) const try {
    load(binary);
    return CL_SUCCESS;
  } catch (const CallFailed& failure) {
    return failure.code;
  }

  Program link(const Program& part) const {
    return Program(create(clLinkProgram, context(), 0, nullptr, "", 1, part.address(), nullptr, nullptr));
  }

  /// Runs the kernels of sample.cl, and checks their results and argument info.
  void expect_sample_works(const Program& program) const {
    struct {
      cl_char tag;
      cl_long offset;
    } const shift{2, cl_long{5} << 32};
    const Memory out = buffer<int>(4);
    const Kernel reverse = kernel(program, "reverse");
    run(reverse, {{4}}, out, LocalBytes{16}, shift);
    EXPECT_THAT(read<int>(out), ElementsAre(2011, 209, 27, 7));
    EXPECT_EQ(info_text(clGetKernelArgInfo, reverse, 2, CL_KERNEL_ARG_TYPE_NAME), "Shift");
    run(kernel(program, "count"), {{1}}, out);
    EXPECT_EQ(read<int>(out).front(), 41);
  }
};
WEFT_ON_EVERY_DEVICE(StoredBinaries);

TEST_P(StoredBinaries, AnExecutableOfFormat1Runs) {
  for (const std::string& set : readable_sets())
    expect_sample_works(build_binary(sample(set + ".executable")));
}

TEST_P(StoredBinaries, AnObjectAndALibraryOfFormat1Link) {
  for (const std::string& set : readable_sets()) {
    expect_sample_works(link(load(sample(set + ".object"))));
    expect_sample_works(link(load(sample(set + ".library"))));
  }
}

// The sample was linked from `kernel void inner(global int* out) { *out = 8; }` and a kernel `k` that calls
// it.
TEST_P(StoredBinaries, AnExecutableInWhichAKernelCallsAnotherRuns) {
  if (sizeof(void*) != 8 || readable_sets().back() != "format-1")
    GTEST_SKIP() << "the sample binary needs LLVM 22 and 64-bit addresses";
  const Memory out = buffer<int>(1);
  run(kernel(build_binary(sample("format-1.linked-kernels")), "k"), {{1}}, out);
  EXPECT_THAT(read<int>(out), ElementsAre(8));
}

TEST_P(StoredBinaries, AnOldBinaryCanBeStoredAgainBeforeAndAfterItsBuild) {
  for (const std::string& set : readable_sets()) {
    expect_sample_works(build_binary(binary_of(load(sample(set + ".executable")))));
    expect_sample_works(build_binary(binary_of(build_binary(sample(set + ".executable")))));
  }
}

TEST_P(StoredBinaries, ANewerFormatIsRefusedWithItsVersionNumber) {
  Bytes binary = sample("format-1.executable");
  binary[4] = 200;
  EXPECT_EQ(status_of_loading(binary), CL_INVALID_BINARY);
  EXPECT_THAT(last_reason(), testing::HasSubstr("format version, 200,"));
}

TEST_P(StoredBinaries, ABinaryFromANewerLlvmOrWithDamagedIrIsRefused) {
  for (const std::string& set : readable_sets()) {
    for (const char* kind : {".executable", ".object"}) {
      ProgramBinary newer = decode_binary(sample(set + kind));
      newer.foreign = true;  // Otherwise the driver would not parse the IR while loading.
      ProgramBinary damaged = newer;
      newer.module.llvm_version = 1000;
      damaged.module.bitcode.resize(100);
      EXPECT_EQ(status_of_loading(encode_binary(newer)), CL_INVALID_BINARY);
      EXPECT_THAT(last_reason(), testing::HasSubstr("LLVM 1000"));
      EXPECT_EQ(status_of_loading(encode_binary(damaged)), CL_INVALID_BINARY);
      EXPECT_THAT(last_reason(), testing::HasSubstr("damaged"));
    }
  }
}

TEST_P(StoredBinaries, ACpuBinaryIsRefusedOnlyIfItNeedsAMissingFeature) {
  const Session cpu(weft_devices(CL_DEVICE_TYPE_CPU).front());
  const auto cpu_binary_of = [&](const char* source) {
    return binary_of(cpu.build(source, "-cl-std=CL2.0"));
  };
  EXPECT_EQ(status_of_loading(cpu_binary_of("kernel void k() {}")), CL_SUCCESS);
  std::vector<std::pair<const char*, const char*>> uses{
      {"__opencl_c_pipes", "kernel void k(read_only pipe int p) {}"},
      {"__opencl_c_device_enqueue", "kernel void k(queue_t q) {}"},
      {"__opencl_c_images", "kernel void k(sampler_t s) {}"},
      {"cl_khr_fp64",
       "float f(float x) { return sqrt((double)x); } kernel void k(global float* x) { *x = f(*x); }"},
      {"cl_khr_fp16",
       "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\nkernel void k(global half2* x) { *x += *x; }"}};
  if (sizeof(void*) == 8) {
    uses.emplace_back("cl_khr_kernel_clock",
                      "kernel void k(global ulong* x) { *x = clock_read_sub_group(); }");
    uses.emplace_back("__opencl_c_kernel_clock_scope_device",
                      "kernel void k(global ulong* x) { *x = clock_read_device(); }");
  }
  for (const auto& [feature, source] : uses) {
    EXPECT_EQ(status_of_loading(cpu_binary_of(source)), has(feature) ? CL_SUCCESS : CL_INVALID_BINARY)
        << source;
    if (!has(feature)) EXPECT_THAT(last_reason(), testing::HasSubstr(feature));
  }
}

}  // namespace
}  // namespace weft::test
