// Tests a cache that many processes share, that is on an unusable file system, or that another user can write
// to.
#include <future>
#include <random>

#include "shell.h"

namespace weft::test {
namespace {

using SharedCache = ShellTest;

TEST_F(SharedCache, SurvivesWritersThatAreKilledAndStaysWithinItsSize) {
  constexpr int processes = 32;
  const int each = rounds(8, 100);
  environment["WEFT_CACHE_MB"] = "1";
  std::mt19937 random(1);
  std::vector<std::future<void>> all;
  for (int process = 0; process < processes; ++process) {
    ProcessCommand command{.program = built_program("tests/test_client"),
                           .arguments = {"share_cache"},
                           .environment = environment,
                           .working_folder = folder,
                           .output = folder / std::to_string(process)};
    for (int i = 0; i < each; ++i) command.arguments.push_back(std::to_string(random() % (processes * each)));
    const bool dies = process % 4 == 0;
    if (dies) command.arguments[1 + random() % each] = std::to_string(-1 - process);
    all.push_back(std::async(std::launch::async, [command, dies] {
      const ChildResult result = run_child(command, {std::chrono::minutes(20), UINT64_MAX});
      EXPECT_EQ(result.crash, dies ? "Killed" : "");
      EXPECT_EQ(result.exit_code, 0);
      EXPECT_EQ(read_text(command.output), "");
    }));
  }
  for (std::future<void>& one : all) one.get();
  uint64_t bytes = 0;
  for (const fs::path& file : cached_files()) bytes += fs::file_size(file);
  EXPECT_LE(bytes, 1U << 20);
  EXPECT_GT(bytes, 200'000U);
  EXPECT_EQ(client("share_cache", {"0", "1", "2"}), "");
}

TEST_F(SharedCache, BuildsWorkIfItIsFullReadOnlyOrNoexec) {
  if (!can_mount()) GTEST_SKIP() << "this process is not allowed to create a mount namespace";
  fs::create_directory(cache);
  for (const std::string options : {"size=4k", "nr_inodes=2", "ro", "noexec"}) {
    const std::string mount = "mount -t tmpfs -o mode=700," + options + " none cache";
    EXPECT_EQ(client_after_mounts(
                  mount, {"build", kernel_storing("1"), kernel_storing("1"), "-g", kernel_storing("2")}),
              "value 1\nvalue 1\nvalue 2\n")
        << options;
  }
}

TEST_F(SharedCache, AnEntryOverTheLimitOnFileSizesRaisesNoSignal) {
  write_text(folder / "large.h", std::string(3'000'000, '\n'));
  EXPECT_EQ(client_after("ulimit -f 2000", {"build", "#include \"large.h\"\n" + kernel_storing("1")}),
            "value 1\n");
}

TEST_F(SharedCache, BuildsWorkWithoutAHomeFolder) {
  for (const char* name : {"WEFT_CACHE_DIR", "XDG_CACHE_HOME", "HOME"}) environment[name] = std::nullopt;
  EXPECT_EQ(client("build", {kernel_storing("1")}), "value 1\n");
}

TEST_F(SharedCache, IsNotTrustedIfOthersCanWriteToItsFolderOrItsFiles) {
  EXPECT_EQ(client("build", {kernel_storing("1")}), "value 1\n");
  fs::permissions(cache, fs::perms::all);
  EXPECT_FALSE(is_cached(kernel_storing("1")));
  fs::permissions(cache, fs::perms::owner_all);
  EXPECT_TRUE(is_cached(kernel_storing("1")));
  for (const fs::path& file : cached_files())
    fs::permissions(file, fs::perms::others_write, fs::perm_options::add);
  EXPECT_FALSE(is_cached(kernel_storing("1")));
}

TEST_F(SharedCache, NothingIsLoadedOrStartedFromTheWorkingFolder) {
  for (const char* name :
       {"libcuda.so.1", "nvcuda.dll", "libtbb.so.12", "libtbbmalloc.so.2", "libhwloc.so.15", "libm.so.6"})
    fs::copy(build_folder / "lib/libplanted.so", folder / name);
  write_text(folder / "weft-compile", "#!/bin/sh\necho > started\n");
  fs::permissions(folder / "weft-compile", fs::perms::owner_all);
  environment["PATH"] = ":.:/usr/bin";
  environment["WEFT_GPU"] = "1";
  EXPECT_EQ(client("build", {kernel_storing("1")}), "value 1\n");

  fs::create_directories(folder / "alone/lib");
  fs::copy(build_folder / "lib/libweft.so", folder / "alone/lib");
  environment["OCL_ICD_VENDORS"] = folder / "alone/lib/libweft.so";
  EXPECT_THAT(client("build", {kernel_storing("2")}),
              ContainsPattern("^status -11: .*cannot start /.*/alone/lib/weft-compile"));
  EXPECT_FALSE(fs::exists(folder / "started"));
}

}  // namespace
}  // namespace weft::test
