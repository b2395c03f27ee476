// Tests the disk cache across processes.
#include <array>
#include <functional>
#include <future>

#include "fixture.h"

namespace weft::test {
namespace {

using Cache = ProcessTest;

TEST_F(Cache, AWarmRunNeedsNoCompiler) {
  EXPECT_EQ(client("build", {kernel_storing("1")}), "value 1\n");
  use_no_compiler();
  EXPECT_EQ(client("build", {kernel_storing("1")}), "value 1\n");
  EXPECT_FALSE(is_cached(kernel_storing("2")));
}

TEST_F(Cache, NoticesAChangedHeaderEvenWithTheSameSizeAndDate) {
  const std::string source = "#include \"outer.h\"\n" + kernel_storing("VALUE");
  write_text(folder / "outer.h", "#include \"inner.h\"\n");
  write_text(folder / "inner.h", "#define VALUE 1\n");
  EXPECT_EQ(client("build", {source}), "value 1\n");
  EXPECT_TRUE(is_cached(source));
  const auto date = fs::last_write_time(folder / "inner.h");
  write_text(folder / "inner.h", "#define VALUE 2\n");
  fs::last_write_time(folder / "inner.h", date);
  EXPECT_EQ(client("build", {source}), "value 2\n");
}

TEST_F(Cache, DoesNotReuseCodeFromOtherSettings) {
  EXPECT_EQ(client("build", {kernel_storing("1")}), "value 1\n");
  environment["WEFT_GANG_WIDTH"] = "2";
  EXPECT_FALSE(is_cached(kernel_storing("1")));
}

TEST_F(Cache, ADamagedEntryIsRecompiledAndReplaced) {
  EXPECT_EQ(client("build", {kernel_storing("1")}), "value 1\n");
  const std::vector<std::function<void(std::string&)>> damages = {
      [](std::string& bytes) { bytes.clear(); },
      [](std::string& bytes) { bytes.pop_back(); },
      [](std::string& bytes) { bytes[bytes.size() / 2] ^= 1; },
      [](std::string& bytes) { std::ranges::fill(bytes, '\xFF'); },
  };
  for (const auto& damage : damages) {
    for (const fs::path& entry : cached_files()) {
      std::string bytes = read_text(entry);
      damage(bytes);
      write_text(entry, bytes);
    }
    EXPECT_FALSE(is_cached(kernel_storing("1")));
    EXPECT_EQ(client("build", {kernel_storing("1")}), "value 1\n");
    EXPECT_TRUE(is_cached(kernel_storing("1")));
  }
}

TEST_F(Cache, BuildsWorkIfTheFolderCannotBeCreated) {
  write_text(cache, "a file");
  EXPECT_EQ(client("build", {kernel_storing("1")}), "value 1\n");
  EXPECT_EQ(read_text(cache), "a file");
}

TEST_F(Cache, IsInTheUsersCacheFolderAndCanBeTurnedOff) {
  environment["WEFT_CACHE_DIR"] = std::nullopt;
  environment["WEFT_CACHE"] = "off";
  EXPECT_EQ(client("build", {kernel_storing("1")}), "value 1\n");
  EXPECT_FALSE(fs::exists(folder / "user cache"));
  environment.erase("WEFT_CACHE");
  EXPECT_EQ(client("build", {kernel_storing("1")}), "value 1\n");
  EXPECT_FALSE(fs::is_empty(folder / "user cache/weft"));
}

TEST_F(Cache, ServesManyProcessesThatFillItAtOnce) {
  std::array<std::future<std::string>, 4> outputs;
  for (auto& output : outputs)
    output = std::async(std::launch::async, [&] { return client("build", {kernel_storing("4")}); });
  for (auto& output : outputs) EXPECT_EQ(output.get(), "value 4\n");
  EXPECT_TRUE(is_cached(kernel_storing("4")));
}

}  // namespace
}  // namespace weft::test
