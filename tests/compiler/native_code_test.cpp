// Tests native code for processors and operating systems other than the host's.
#include <gmock/gmock.h>
#include <llvm/Object/COFF.h>

#include <regex>

#include "requests.h"
#include "support/files.h"
#include "target/named_targets.h"

namespace weft {
namespace {

namespace fs = std::filesystem;

std::string text_in(const fs::path& file) { return std::string(text_of(read_file(file).value())); }

std::string assembly_of(GenerateRequest request) {
  request.wants_assembly = true;
  return succeed(request).code.value().assembly;
}

/// Returns the specialisation of a workload's first launch, from its line `//! launch KERNEL GLOBAL_SIZE
/// LOCAL_SIZE ...`.
Specialization launch_of(const std::string& workload) {
  Specialization launch{
      .local_size = {64, 1, 1}, .uniform_groups = true, .zero_offset = true, .small_ids = true};
  std::smatch sizes;
  std::regex_search(workload, sizes, std::regex(R"(//! launch \w+ \w+ (\d+)?x?(\d+)?x?(\d+)?)"));
  for (size_t i = 0; i < 3; ++i)
    if (sizes[i + 1].matched) launch.local_size[i] = std::stoul(sizes[i + 1]);
  return launch;
}

void expect_workloads_to_use(const std::regex& instruction, const Target& target) {
  size_t checked = 0;
  for (const fs::path& file : fs::directory_iterator(WEFT_WORKLOADS)) {
    // NEON has no gathers, so these two have no vector code: one only gathers, and the other only computes
    // addresses.
    if (file.stem() == "spmv_csr" || file.stem() == "transpose") continue;
    const std::string source = text_in(file);
    GenerateRequest request = request_for(source, target);
    request.specialization = launch_of(source);
    EXPECT_TRUE(std::regex_search(assembly_of(request), instruction)) << file;
    ++checked;
  }
  EXPECT_GE(checked, 20);
}

TEST(Neon, DoesTheWorkloadsArithmeticOnAArch64) {
  expect_workloads_to_use(std::regex(R"(\t(f?(add|mul|mla)|cmhi|ushr)\tv\d+\.(2d|4s|8h))"),
                          target_named("aarch64").value());
}

TEST(Neon, DoesTheWorkloadsArithmeticOnArmv7) {
  expect_workloads_to_use(std::regex(R"(\tv(add|mul|mla|fma|cgt|shr)\.[fisu]\d+\tq\d+)"),
                          {Isa::armv7, Os::gnu_linux, {"neon", "vfp4", "hwdiv-arm"}});
}

TEST(Neon, FindsMinimaWithoutCallsOnArmv7) {
  GenerateRequest request = request_for("kernel void k(global float4* x) { x[0] = fmin(x[1], x[2]); }",
                                        target_at_level(Isa::armv7, Os::gnu_linux, "neon"));
  request.gang_width = 1;
  EXPECT_THAT(assembly_of(request),
              testing::AllOf(testing::HasSubstr("vmin.f32"), testing::Not(testing::HasSubstr("fminf"))));
}

TEST(Vfp3, UsesOnlySixteenDoubleRegisters) {
  const GenerateRequest request =
      request_for("kernel void k(global double16* x) { x[0] = x[1] * x[2] + x[1].sfedcba9876543210 / x[2]; }",
                  target_at_level(Isa::armv7, Os::gnu_linux, "vfp3"));
  EXPECT_THAT(assembly_of(request),
              testing::AllOf(testing::ContainsRegex("d1[0-5]"),
                             testing::Not(testing::ContainsRegex("[ \t{]d(1[6-9]|[23][0-9])"))));
}

constexpr const char* needs_helpers = R"(
  #pragma OPENCL EXTENSION cl_khr_fp16 : enable
  kernel void k(global long* l, global ulong* u, global float* f, global double* d, global half* h, int n) {
    l[0] = l[1] / l[2] + l[3] % l[4] + (long)f[1] + (long)d[1] + atom_add(l + 5, n);
    u[0] = u[1] / u[2] + u[3] % u[4] + (ulong)f[2] + (ulong)d[2];
    f[0] = (float)l[6] + (float)u[6] + h[2], d[0] = (double)l[7] + (double)u[7] + h[3];
    h[0] = f[3], h[1] = d[3];
    __builtin_memcpy(l, u, n), __builtin_memset(f, 1, n);
  })";

/// An impossible copy between registers comes out as a read of the flags.
TEST(Sve, ScattersToTwoAddressesInUnoptimisedCode) {
  GenerateRequest request =
      request_for("kernel void k(global uint* x) { x += get_sub_group_local_id(); x[get_global_id(0)] = 1; }",
                  target_named("aarch64-sve256").value(), "-g -cl-std=CL3.0");
  request.specialization.sub_group_size = 2;
  EXPECT_THAT(assembly_of(request),
              testing::AllOf(testing::HasSubstr("st1w"), testing::Not(testing::HasSubstr("NZCV"))));
}

TEST(Sve, ExtendsWhatWasNarrowed) {
  constexpr const char* source = R"(
    #pragma OPENCL EXTENSION cl_khr_fp16 : enable
    kernel void k(global uint8* x, global half8* h, global long4* l, global float4* f) {
      h[0] = convert_half8(convert_uchar8(x[0] + x[1]));
      f[0] = convert_float4(convert_ushort4(l[0] * l[1]));
      f[1] = convert_float4(convert_uchar4(l[2] > l[3]) & (uchar)1);
    })";
  for (const char* target : {"aarch64-sve256", "aarch64-sve512"})
    EXPECT_THAT(assembly_of(request_for(source, target_named(target).value())), testing::HasSubstr("cvtf"));
}

/// x18 points to the thread's environment block. Linux's code uses it for values.
TEST(WindowsOnArm, ProbesLargeFramesAndLeavesItsRegisterAlone) {
  const auto assembly_for = [](const char* target) {
    GenerateRequest request = request_for(R"(
      #define EACH(x) _Pragma("unroll") for (int i = 0; i < 80; ++i) x;
      kernel void k(global ulong16* p, int n) {
        ulong16 v[80];
        EACH(v[i] = p[i]) while (n--) EACH(v[i] *= v[(i + 1) % 80]) EACH(p[i] = v[i])
      })",
                                          target_named(target).value());
    request.gang_width = 1;
    return assembly_of(request);
  };
  const auto uses_x18 = testing::ContainsRegex("[ \t][xw]18");
  EXPECT_THAT(assembly_for("aarch64"), uses_x18);
  EXPECT_THAT(assembly_for("winarm64"), testing::AllOf(testing::Not(uses_x18), testing::HasSubstr("__chkstk"),
                                                       testing::HasSubstr(".seh_stackalloc")));
}

TEST(Dll, ImportsNothingAndExportsItsEntryUndecorated) {
  for (const char* name : {"win64", "win32", "winarm64"}) {
    const Target target = target_named(name).value();
    const std::string triple = target.triple();
    const NativeCode code = succeed(request_for(needs_helpers, target)).code.value();
    const auto dll = llvm::cantFail(llvm::object::COFFObjectFile::create({text_of(code.library), triple}));
    EXPECT_EQ(dll->getArch(), llvm::Triple(triple).getArch());
    EXPECT_NE(dll->getCharacteristics() & llvm::COFF::IMAGE_FILE_DLL, 0) << triple;
    EXPECT_TRUE(dll->import_directories().empty()) << triple;
    std::vector<llvm::StringRef> exports;
    for (const auto& entry : dll->export_directories())
      llvm::cantFail(entry.getSymbolName(exports.emplace_back()));
    EXPECT_THAT(exports, testing::ElementsAre(code.entry)) << triple;
  }
}

}  // namespace
}  // namespace weft
