#include "icd/loaders.h"

#include <algorithm>
#include <fstream>

#include "support/files.h"

namespace weft::tool {
namespace {

/// Zeros if the file is neither ELF nor PE.
struct Header {
  unsigned bits = 0;
  uint32_t machine = 0;
  bool is_library = false;
};

Header header_of(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  const auto number_at = [&](uint32_t offset, size_t size) {
    uint32_t number = 0;
    file.seekg(offset).read(reinterpret_cast<char*>(&number), size);
    return number;
  };
  constexpr uint32_t elf_magic = 0x464c457f;
  if (number_at(0, 4) == elf_magic) return {32 * number_at(4, 1), number_at(18, 2), true};

  constexpr uint32_t dos_magic = 'M' | 'Z' << 8, signature = 'P' | 'E' << 8, dll_flag = 0x2000;
  constexpr uint32_t magic_32 = 0x10b, magic_64 = 0x20b;
  const uint32_t start = number_at(0x3c, 4);
  if (number_at(0, 2) != dos_magic || number_at(start, 4) != signature) return {};
  const uint32_t magic = number_at(start + 24, 2);
  return {magic == magic_32   ? 32U
          : magic == magic_64 ? 64U
                              : 0U,
          number_at(start + 4, 2), (number_at(start + 22, 2) & dll_flag) != 0};
}

}  // namespace

std::filesystem::path Environment::loader() const { return prefix / "lib" / loader_file; }

Registration read_icd_file(const std::filesystem::path& file) {
  const std::string text(text_of(read_file(file).value_or(Bytes())));
  return {to_utf8(file), text.substr(0, text.find('\n'))};
}

std::vector<Registration> registrations_in(const std::filesystem::path& folder) {
  std::vector<Registration> found;
  std::error_code error;
  for (const auto& file : std::filesystem::directory_iterator(folder, error))
    if (file.path().extension() == ".icd") found.push_back(read_icd_file(file));
  std::ranges::sort(found, {}, &Registration::place);
  return found;
}

unsigned library_bits(const std::filesystem::path& library) {
  const Header header = header_of(library);
  return header.is_library ? header.bits : 0;
}

bool is_for_another_processor(const std::filesystem::path& library) {
  const uint32_t machine = header_of(library).machine;
  return machine != 0 && machine != header_of(own_path()).machine;
}

}  // namespace weft::tool
