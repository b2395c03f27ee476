#include "support/machine.h"

#include <algorithm>
#include <bit>

#include "support/windows/win32.h"

// This must come after windows.h.
#include <psapi.h>

namespace weft {
namespace {

/// Queries this process's job object. Returns a zeroed struct if there is none.
template <class Info>
Info own_job(JOBOBJECTINFOCLASS kind) {
  Info info{};
  return QueryInformationJobObject(nullptr, kind, &info, sizeof info, nullptr) ? info : Info{};
}

}  // namespace

uint32_t processor_quota() {
  constexpr DWORD capped = JOB_OBJECT_CPU_RATE_CONTROL_ENABLE | JOB_OBJECT_CPU_RATE_CONTROL_HARD_CAP;
  constexpr uint32_t whole_machine = 10'000;
  const auto rate = own_job<JOBOBJECT_CPU_RATE_CONTROL_INFORMATION>(JobObjectCpuRateControlInformation);
  if ((rate.ControlFlags & capped) != capped || rate.CpuRate == 0) return UINT32_MAX;
  return round_up<uint32_t>(rate.CpuRate * GetActiveProcessorCount(ALL_PROCESSOR_GROUPS), whole_machine) /
         whole_machine;
}

uint64_t usable_memory_bytes() {
  MEMORYSTATUSEX memory{.dwLength = sizeof memory};
  GlobalMemoryStatusEx(&memory);
  // Part of the address space, which is only 2 GiB for some 32-bit programs, must remain for stacks, heaps
  // and libraries.
  uint64_t bytes = std::min(memory.ullTotalPhys, std::bit_ceil(memory.ullTotalVirtual) / 4);
  const auto job = own_job<JOBOBJECT_EXTENDED_LIMIT_INFORMATION>(JobObjectExtendedLimitInformation);
  const DWORD limits = job.BasicLimitInformation.LimitFlags;
  if ((limits & JOB_OBJECT_LIMIT_PROCESS_MEMORY) != 0)
    bytes = std::min<uint64_t>(bytes, job.ProcessMemoryLimit);
  if ((limits & JOB_OBJECT_LIMIT_JOB_MEMORY) != 0) bytes = std::min<uint64_t>(bytes, job.JobMemoryLimit);
  return bytes;
}

uint64_t private_resident_bytes() {
  PROCESS_MEMORY_COUNTERS counters{};
  K32GetProcessMemoryInfo(GetCurrentProcess(), &counters, sizeof counters);
  return counters.PagefileUsage;
}

uint32_t processor_megahertz() {
  DWORD megahertz = 0;
  DWORD size = sizeof megahertz;
  RegGetValueW(HKEY_LOCAL_MACHINE, LR"(HARDWARE\DESCRIPTION\System\CentralProcessor\0)", L"~MHz",
               RRF_RT_REG_DWORD, nullptr, &megahertz, &size);
  return megahertz;
}

}  // namespace weft
