#include <algorithm>
#include <array>
#include <memory>

#include "support/files.h"
#include "support/windows/win32.h"

// These must come after windows.h.
#include <aclapi.h>
#include <sddl.h>

namespace weft {
namespace {

using LocalMemory = std::unique_ptr<void, decltype(&LocalFree)>;

std::wstring name_of(PSID account) {
  wchar_t* text = nullptr;
  if (!ConvertSidToStringSidW(account, &text)) return {};
  const LocalMemory owned(text, LocalFree);
  return text;
}

std::wstring current_user() {
  HANDLE token = nullptr;
  if (!OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &token)) return {};
  const SystemHandle owned(token);
  struct {
    TOKEN_USER user;
    std::array<BYTE, SECURITY_MAX_SID_SIZE> sid_storage;
  } answer{};
  DWORD size = 0;
  return GetTokenInformation(token, TokenUser, &answer, sizeof answer, &size) ? name_of(answer.user.User.Sid)
                                                                              : L"";
}

/// True for the user, for SYSTEM and administrators (who can write anywhere), and for the two placeholder
/// SIDs that mean a file's owner.
bool is_trusted(PSID account, const std::wstring& user) {
  constexpr std::array kinds{WinLocalSystemSid, WinBuiltinAdministratorsSid, WinCreatorOwnerSid,
                             WinCreatorOwnerRightsSid};
  return name_of(account) == user || std::ranges::any_of(kinds, [&](WELL_KNOWN_SID_TYPE kind) {
           return IsWellKnownSid(account, kind) != 0;
         });
}

/// Creates a folder that inherits no permissions, since on most drives those would give every user access.
void create_for(const std::wstring& user, const std::filesystem::path& folder) {
  const std::wstring rights = L"D:P(A;OICI;FA;;;SY)(A;OICI;FA;;;BA)(A;OICI;FA;;;" + user + L")";
  SECURITY_ATTRIBUTES attributes{.nLength = sizeof attributes};
  if (!ConvertStringSecurityDescriptorToSecurityDescriptorW(rights.c_str(), SDDL_REVISION_1,
                                                            &attributes.lpSecurityDescriptor, nullptr))
    return;
  const LocalMemory owned(attributes.lpSecurityDescriptor, LocalFree);
  CreateDirectoryW(folder.c_str(), &attributes);
}

bool is_only_for(const std::wstring& user, const std::filesystem::path& folder) {
  PSID owner = nullptr;
  ACL* rights = nullptr;
  PSECURITY_DESCRIPTOR descriptor = nullptr;
  if (GetNamedSecurityInfoW(folder.c_str(), SE_FILE_OBJECT,
                            OWNER_SECURITY_INFORMATION | DACL_SECURITY_INFORMATION, &owner, nullptr, &rights,
                            nullptr, &descriptor) != ERROR_SUCCESS)
    return false;
  const LocalMemory owned(descriptor, LocalFree);
  if (owner == nullptr || rights == nullptr || !is_trusted(owner, user)) return false;

  constexpr ACCESS_MASK write_access = FILE_ADD_FILE | FILE_ADD_SUBDIRECTORY | FILE_DELETE_CHILD | WRITE_DAC |
                                       WRITE_OWNER | GENERIC_WRITE | GENERIC_ALL;
  void* found = nullptr;
  for (DWORD i = 0; GetAce(rights, i, &found); ++i) {
    auto& entry = *static_cast<ACCESS_ALLOWED_ACE*>(found);
    if (entry.Header.AceType == ACCESS_ALLOWED_ACE_TYPE && (entry.Mask & write_access) != 0 &&
        !is_trusted(&entry.SidStart, user))
      return false;
  }
  return true;
}

}  // namespace

bool make_private_folder(const std::filesystem::path& folder) {
  const std::wstring user = current_user();
  std::error_code ignored;
  if (!exists(folder, ignored)) {
    create_directories((folder / "").parent_path().parent_path(), ignored);
    create_for(user, folder);
  }
  return is_directory(folder, ignored) && is_only_for(user, folder);
}

}  // namespace weft
