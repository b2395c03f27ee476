// The entry point of the driver's DLL.
#include "support/windows/win32.h"

/// The C runtime's entry point, which runs static constructors and destructors, and oneTBB's DllMain.
extern "C" BOOL WINAPI DllMainCRTStartup(HANDLE module, DWORD reason, void* reserved);

/// The explicit symbol name, which the linker's --entry option uses, is the same for Win32 and Win64.
BOOL WINAPI enter_dll(HANDLE module, DWORD reason, void* reserved) asm("_weft_enter_dll");

/// Skips all clean-up at process exit. Windows has already killed the other threads, possibly while they held
/// locks, so the destructors of oneTBB and the C++ library could deadlock.
BOOL WINAPI enter_dll(HANDLE module, DWORD reason, void* reserved) {
  const bool process_ends = reason == DLL_PROCESS_DETACH && reserved != nullptr;
  return process_ends ? TRUE : DllMainCRTStartup(module, reason, reserved);
}
