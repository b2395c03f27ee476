#include "support/windows/mapped_dll.h"

#include <algorithm>
#include <cstring>

#include "support/pages.h"

namespace weft {
namespace {

#ifdef __aarch64__
constexpr WORD own_machine = IMAGE_FILE_MACHINE_ARM64;
#else
constexpr WORD own_machine = sizeof(void*) == 8 ? IMAGE_FILE_MACHINE_AMD64 : IMAGE_FILE_MACHINE_I386;
#endif
constexpr unsigned pointer_relocation = sizeof(void*) == 8 ? IMAGE_REL_BASED_DIR64 : IMAGE_REL_BASED_HIGHLOW;

void expect(bool condition) {
  if (!condition) throw std::runtime_error("the kernel's code is not a self-contained DLL for this process");
}

template <class Byte>
std::span<Byte> part(std::span<Byte> bytes, size_t offset, size_t size) {
  expect(offset <= bytes.size() && size <= bytes.size() - offset);
  return bytes.subspan(offset, size);
}

/// Returns element `index` of the array of T at `offset`.
template <class T>
T read(ByteView bytes, size_t offset, size_t index = 0) {
  T value;
  std::memcpy(&value, part(bytes, offset + index * sizeof value, sizeof value).data(), sizeof value);
  return value;
}

DWORD protection_of(const IMAGE_SECTION_HEADER& section) {
  if ((section.Characteristics & IMAGE_SCN_MEM_EXECUTE) != 0) return PAGE_EXECUTE_READ;
  return (section.Characteristics & IMAGE_SCN_MEM_WRITE) != 0 ? PAGE_READWRITE : PAGE_READONLY;
}

}  // namespace

MappedDll::MappedDll(ByteView file) {
  const size_t start = read<IMAGE_DOS_HEADER>(file, 0).e_lfanew;
  const auto headers = read<IMAGE_NT_HEADERS>(file, start);
  headers_ = headers.OptionalHeader;
  expect(headers.Signature == IMAGE_NT_SIGNATURE && headers.FileHeader.Machine == own_machine &&
         headers_.AddressOfEntryPoint == 0 && headers_.DataDirectory[IMAGE_DIRECTORY_ENTRY_IMPORT].Size == 0);

  std::vector<IMAGE_SECTION_HEADER> sections(headers.FileHeader.NumberOfSections);
  const size_t table =
      start + offsetof(IMAGE_NT_HEADERS, OptionalHeader) + headers.FileHeader.SizeOfOptionalHeader;
  for (size_t i = 0; i < sections.size(); ++i) sections[i] = read<IMAGE_SECTION_HEADER>(file, table, i);
  const auto memory_of = [&](const IMAGE_SECTION_HEADER& section) {
    return part(image(), section.VirtualAddress, section.Misc.VirtualSize);
  };

  image_.reset(static_cast<uint8_t*>(map_pages(headers_.SizeOfImage)));
  for (const IMAGE_SECTION_HEADER& section : sections) {
    const size_t size = std::min(section.SizeOfRawData, section.Misc.VirtualSize);
    std::ranges::copy(part(file, section.PointerToRawData, size), memory_of(section).begin());
  }
  relocate();
  for (const IMAGE_SECTION_HEADER& section : sections) {
    const std::span memory = memory_of(section);
    DWORD before = 0;
    if (!memory.empty() && !VirtualProtect(memory.data(), memory.size(), protection_of(section), &before))
      throw_last_error("cannot make the kernel's code executable");
  }
  FlushInstructionCache(GetCurrentProcess(), image().data(), image().size());
  register_unwind_table();
}

/// The base relocation table has a block for each page. Each entry has a 4-bit type and a 12-bit offset.
void MappedDll::relocate() {
  const IMAGE_DATA_DIRECTORY& directory = headers_.DataDirectory[IMAGE_DIRECTORY_ENTRY_BASERELOC];
  const uintptr_t shift = reinterpret_cast<uintptr_t>(image().data()) - headers_.ImageBase;
  for (ByteView table = part(image(), directory.VirtualAddress, directory.Size); !table.empty();) {
    const auto block = read<IMAGE_BASE_RELOCATION>(table, 0);
    expect(block.SizeOfBlock >= sizeof block && block.SizeOfBlock <= table.size());
    for (size_t at = sizeof block; at < block.SizeOfBlock; at += sizeof(WORD)) {
      const auto entry = read<WORD>(table, at);
      if (entry >> 12 == IMAGE_REL_BASED_ABSOLUTE) continue;
      expect(entry >> 12 == pointer_relocation);
      const size_t place = block.VirtualAddress + (entry & 0xFFF);
      const uintptr_t address = read<uintptr_t>(image(), place) + shift;
      std::memcpy(&image()[place], &address, sizeof address);
    }
    table = table.subspan(block.SizeOfBlock);
  }
}

/// Registers the unwind table, so that debuggers and crash handlers can walk the stack from inside a kernel.
/// Win32 has no unwind tables.
void MappedDll::register_unwind_table() {
#ifdef _WIN64
  const IMAGE_DATA_DIRECTORY& directory = headers_.DataDirectory[IMAGE_DIRECTORY_ENTRY_EXCEPTION];
  auto* table =
      reinterpret_cast<RUNTIME_FUNCTION*>(part(image(), directory.VirtualAddress, directory.Size).data());
  if (directory.Size != 0 &&
      RtlAddFunctionTable(table, directory.Size / sizeof *table, reinterpret_cast<uintptr_t>(image().data())))
    image_.get_deleter().unwind_table = table;
#endif
}

void MappedDll::Release::operator()(uint8_t* image) const {
#ifdef _WIN64
  if (unwind_table != nullptr) RtlDeleteFunctionTable(static_cast<RUNTIME_FUNCTION*>(unwind_table));
#endif
  VirtualFree(image, 0, MEM_RELEASE);
}

void* MappedDll::find(std::string_view name) const {
  const IMAGE_DATA_DIRECTORY& directory = headers_.DataDirectory[IMAGE_DIRECTORY_ENTRY_EXPORT];
  if (directory.Size == 0) return nullptr;
  const auto exports = read<IMAGE_EXPORT_DIRECTORY>(image(), directory.VirtualAddress);
  for (size_t i = 0; i < exports.NumberOfNames; ++i) {
    const size_t start = read<DWORD>(image(), exports.AddressOfNames, i);
    const std::string_view rest = text_of(part(image(), start, image().size() - start));
    if (rest.substr(0, rest.find('\0')) != name) continue;
    const size_t ordinal = read<WORD>(image(), exports.AddressOfNameOrdinals, i);
    return part(image(), read<DWORD>(image(), exports.AddressOfFunctions, ordinal), 1).data();
  }
  return nullptr;
}

}  // namespace weft
