// Tests the driver's DLL, and that it does not disturb the application that loads it, on Windows.
#include "fixture.h"
#include "support/files.h"
#include "support/windows/win32.h"

// This must come after windows.h.
#include <sddl.h>

namespace weft::test {
namespace {

using Host = ProcessTest;

std::vector<std::string> imported_libraries(const fs::path& path) {
  HMODULE module = LoadLibraryExW(path.c_str(), nullptr, DONT_RESOLVE_DLL_REFERENCES);
  if (module == nullptr) throw_last_error(to_utf8(path));
  const auto* image = reinterpret_cast<const char*>(module);
  const auto& headers = *reinterpret_cast<const IMAGE_NT_HEADERS*>(
      image + reinterpret_cast<const IMAGE_DOS_HEADER*>(image)->e_lfanew);
  const DWORD table = headers.OptionalHeader.DataDirectory[IMAGE_DIRECTORY_ENTRY_IMPORT].VirtualAddress;
  std::vector<std::string> names;
  for (const auto* entry = reinterpret_cast<const IMAGE_IMPORT_DESCRIPTOR*>(image + table); entry->Name != 0;
       ++entry)
    CharLowerA(names.emplace_back(image + entry->Name).data());
  FreeLibrary(module);
  return names;
}

TEST(Files, NeedOnlyTheSystemsLibraries) {
  for (const char* file : {"bin/weft.dll", "bin/OpenCL.dll"}) {
    const std::vector<std::string> names = imported_libraries(build_folder / file);
    EXPECT_THAT(names, testing::Contains("kernel32.dll")) << file;
    EXPECT_THAT(
        names,
        testing::Each(MatchesPattern("(advapi32|kernel32|msvcrt|ntdll|shell32|api-ms-win-crt-.*)\\.dll")))
        << file;
  }
}

TEST_F(Host, FindsItsCompilerInAFolderOfAnyName) {
  for (const char* file : {"tests/test_client.exe", "bin/OpenCL.dll", "bin/weft-compile.exe"})
    fs::copy(build_folder / file, folder);
  environment["WEFT_LOG"] = "info";
  EXPECT_THAT(run(folder / "test_client.exe", {"build", kernel_storing("3")}),
              testing::AllOf(HasSubstr(to_utf8(folder / "weft-compile.exe")), HasSubstr("value 3")));
}

TEST_F(Host, ListingDevicesStartsNothing) {
  EXPECT_EQ(client("list_devices"), "0 new threads\n");
  EXPECT_FALSE(fs::exists(cache));
}

TEST_F(Host, SharesNoHandleOrFolderWithTheCompiler) { EXPECT_EQ(client("find_side_effects"), "done\n"); }

// The client has no console, so by default Windows would open one for its child.
TEST_F(Host, OpensNoConsoleForTheCompiler) {
  environment["WEFT_COMPILER"] = to_utf8(built_program("tests/test_client"));
  EXPECT_THAT(client("build", {kernel_storing("1")}), HasSubstr("I have no console"));
}

TEST_F(Host, UsesNoProcessorWhenIdle) { EXPECT_EQ(client("idle"), "asleep\n"); }

TEST_F(Host, MayHaveNoStandardStreams) { EXPECT_EQ(client("run_without_streams"), "works 1\n"); }

TEST_F(Host, MayFreeTheDriverWhileCommandsRun) { EXPECT_EQ(client("unload_while_busy"), "99\n"); }

TEST_F(Host, MayCallFromTheStaticDestructorsOfDlls) {
  EXPECT_EQ(client("exit_with_a_plug_in"), "finish -5\nrelease 0\n");
}

TEST_F(Host, EndsWithNoCleanUpByTheDriver) { EXPECT_EQ(client("report_frees_at_exit"), "leaving\n"); }

#ifndef __aarch64__  // MinGW has no GCC for ARM.
TEST_F(Host, MayHaveGccsLibraryAsADll) {
  for (const auto& file : fs::directory_iterator(build_folder / "tests/gcc")) fs::copy(file, folder);
  EXPECT_EQ(client("make_invalid_call_with_library", {to_utf8(folder / WEFT_GCC_LIBRARY)}), "-36\n");
}
#endif

TEST_F(Host, MaySetVariablesWithoutTheCLibrary) { EXPECT_EQ(client("set_variable_late"), "1\n"); }

TEST_F(Host, MayNameAnIncludeFolderInItsCodePage) {
  const std::string name = narrow(widen("\xE9\xE0", CP_ACP));
  fs::create_directory(folder / from_utf8(name));
  write_text(folder / from_utf8(name) / "value.h", "#define VALUE 1\n");
  EXPECT_EQ(
      client("build_in_code_page", {"-I .\\" + name, "#include \"value.h\"\n" + kernel_storing("VALUE")}),
      "status 0\n");
}

TEST_F(Host, TrustsNoCacheThatOthersCanWriteTo) {
  EXPECT_EQ(client("build", {kernel_storing("1")}), "value 1\n");
  EXPECT_TRUE(is_cached(kernel_storing("1")));
  PSECURITY_DESCRIPTOR for_everyone = nullptr;
  ASSERT_TRUE(ConvertStringSecurityDescriptorToSecurityDescriptorW(L"D:(A;OICI;FA;;;WD)", SDDL_REVISION_1,
                                                                   &for_everyone, nullptr));
  ASSERT_TRUE(SetFileSecurityW(cache.c_str(), DACL_SECURITY_INFORMATION, for_everyone));
  LocalFree(for_everyone);
  EXPECT_FALSE(is_cached(kernel_storing("1")));
}

TEST_F(Host, GetsTheKernelsDllAmongTheDumps) {
  fs::create_directory(folder / "dumps");
  environment["WEFT_DUMP_DIR"] = to_utf8(folder / "dumps");
  EXPECT_EQ(client("build", {kernel_storing("1")}), "value 1\n");
  std::vector<std::string> suffixes;
  for (const auto& file : fs::directory_iterator(folder / "dumps"))
    suffixes.push_back(to_utf8(file.path().extension()));
  EXPECT_THAT(suffixes, testing::IsSupersetOf({".dll", ".ll"}));
}

}  // namespace
}  // namespace weft::test
