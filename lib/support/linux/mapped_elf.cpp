#include "support/linux/mapped_elf.h"

#include <sys/mman.h>

#include <algorithm>
#include <cstring>

#include "support/posix/descriptor.h"

namespace weft {
namespace {

#if defined(__aarch64__)
constexpr unsigned own_machine = EM_AARCH64, relative_relocation = R_AARCH64_RELATIVE;
#elif defined(__arm__)
constexpr unsigned own_machine = EM_ARM, relative_relocation = R_ARM_RELATIVE;
#elif defined(__riscv)
constexpr unsigned own_machine = EM_RISCV, relative_relocation = R_RISCV_RELATIVE;
#elif defined(__i386__)
constexpr unsigned own_machine = EM_386, relative_relocation = R_386_RELATIVE;
#else
constexpr unsigned own_machine = EM_X86_64, relative_relocation = R_X86_64_RELATIVE;
#endif

/// The longest name that memfd_create accepts.
constexpr size_t max_name_bytes = 249;

void expect(bool condition) {
  if (!condition)
    throw std::runtime_error("the kernel's code is not a self-contained shared object for this process");
}

template <class Byte>
std::span<Byte> part(std::span<Byte> bytes, size_t offset, size_t size) {
  expect(offset <= bytes.size() && size <= bytes.size() - offset);
  return bytes.subspan(offset, size);
}

template <class T>
std::vector<T> read_array(ByteView file, size_t offset, size_t count) {
  const ByteView bytes = part(file, offset, count * sizeof(T));
  std::vector<T> items(count);
  std::ranges::copy(bytes, reinterpret_cast<uint8_t*>(items.data()));
  return items;
}

template <class T>
std::vector<T> read_section(ByteView file, const ElfW(Shdr) & section) {
  return read_array<T>(file, section.sh_offset, section.sh_size / sizeof(T));
}

}  // namespace

MappedElf::MappedElf(ByteView file, const std::string& name) {
  const ElfW(Ehdr) header = read_array<ElfW(Ehdr)>(file, 0, 1).front();
  expect(std::memcmp(header.e_ident, ELFMAG, SELFMAG) == 0 && header.e_ehsize == sizeof header &&
         header.e_type == ET_DYN && header.e_machine == own_machine);

  auto segments = read_array<ElfW(Phdr)>(file, header.e_phoff, header.e_phnum);
  std::erase_if(segments, [](const ElfW(Phdr) & segment) { return segment.p_type != PT_LOAD; });
  map_segments(file, segments, name);

  const auto sections = read_array<ElfW(Shdr)>(file, header.e_shoff, header.e_shnum);
  for (const ElfW(Shdr) & section : sections) {
    expect(section.sh_type != SHT_INIT_ARRAY && (section.sh_flags & SHF_TLS) == 0 &&
           section.sh_link < sections.size());
    if (section.sh_type == SHT_REL || section.sh_type == SHT_RELA) relocate(file, section);
    if (section.sh_type == SHT_DYNSYM) add_exports(file, section, sections[section.sh_link]);
  }
}

/// Code is mapped from a memfd, because a hardened process may not make pages executable once it has written
/// them.
void MappedElf::map_segments(ByteView file, std::span<const ElfW(Phdr)> segments, const std::string& name) {
  const Descriptor code(memfd_create(name.substr(0, max_name_bytes).c_str(), MFD_CLOEXEC));
  if (!code || !code.fill(file)) throw_errno("cannot create a memfd for a kernel's code");
  const auto map = [](void* address, size_t size, int protection, int flags, int descriptor, size_t offset) {
    void* mapped = mmap(address, size, protection, MAP_PRIVATE | flags, descriptor, offset);
    if (mapped == MAP_FAILED) throw_errno("cannot map a kernel's code");
    return static_cast<uint8_t*>(mapped);
  };

  expect(!segments.empty());
  const size_t page = sysconf(_SC_PAGESIZE);
  const size_t size = segments.back().p_vaddr + segments.back().p_memsz;
  image_ = {map(nullptr, size, PROT_NONE, MAP_ANONYMOUS, -1, 0), Unmap{size}};
  size_t previous_end = 0;
  for (const ElfW(Phdr) & segment : segments) {
    const std::span memory = part(image(), segment.p_vaddr, segment.p_memsz);
    const ByteView contents = part(file, segment.p_offset, segment.p_filesz);
    const size_t page_offset = segment.p_vaddr % page;
    expect(segment.p_vaddr - page_offset >= previous_end && segment.p_offset % page == page_offset &&
           contents.size() <= memory.size());
    previous_end = segment.p_vaddr + segment.p_memsz;
    if ((segment.p_flags & PF_W) != 0) {
      map(memory.data() - page_offset, page_offset + memory.size(), PROT_READ | PROT_WRITE,
          MAP_FIXED | MAP_ANONYMOUS, -1, 0);
      std::ranges::copy(contents, memory.begin());
    } else {
      map(memory.data() - page_offset, page_offset + contents.size(),
          PROT_READ | ((segment.p_flags & PF_X) != 0 ? PROT_EXEC : 0), MAP_FIXED, code.number(),
          segment.p_offset - page_offset);
    }
  }
}

/// An object that has no imports and binds its own symbols locally needs only R_*_RELATIVE relocations.
void MappedElf::relocate(ByteView file, const ElfW(Shdr) & table) {
  const auto apply = [&]<class Relocation>(const Relocation& relocation) {
    expect(relocation.r_info == relative_relocation);
    uint8_t* place = part(image(), relocation.r_offset, sizeof(uintptr_t)).data();
    uintptr_t address = 0;
    if constexpr (requires { relocation.r_addend; })
      address = relocation.r_addend;
    else
      std::memcpy(&address, place, sizeof address);
    address += reinterpret_cast<uintptr_t>(image_.get());
    std::memcpy(place, &address, sizeof address);
  };
  if (table.sh_type == SHT_RELA)
    std::ranges::for_each(read_section<ElfW(Rela)>(file, table), apply);
  else
    std::ranges::for_each(read_section<ElfW(Rel)>(file, table), apply);
}

void MappedElf::add_exports(ByteView file, const ElfW(Shdr) & table, const ElfW(Shdr) & names) {
  const std::string_view text = text_of(part(file, names.sh_offset, names.sh_size));
  for (const ElfW(Sym) & symbol : read_section<ElfW(Sym)>(file, table)) {
    if (symbol.st_shndx == SHN_UNDEF) continue;
    expect(symbol.st_name < text.size());
    const std::string_view rest = text.substr(symbol.st_name);
    exports_.emplace(rest.substr(0, rest.find('\0')), part(image(), symbol.st_value, 0).data());
  }
}

void* MappedElf::find(const std::string& name) const {
  const auto found = exports_.find(name);
  return found != exports_.end() ? found->second : nullptr;
}

void MappedElf::Unmap::operator()(uint8_t* image) const { munmap(image, size); }

}  // namespace weft
