// Where Windows calls the driver's DLL as the process and its threads start and end.
#include "support/windows/win32.h"

/// The C library's entry, which runs constructors, destructors and oneTBB's DllMain.
extern "C" BOOL WINAPI DllMainCRTStartup(HANDLE module, DWORD reason, void* reserved);

/// The linker is told this name, which is the same for both widths.
BOOL WINAPI enter_dll(HANDLE module, DWORD reason, void* reserved) asm("_weft_enter_dll");

/// When a process ends, its other threads have been stopped with whatever locks they held. The destructors of
/// oneTBB and of the C++ library would wait for those for ever, so none is run.
BOOL WINAPI enter_dll(HANDLE module, DWORD reason, void* reserved) {
  const bool process_ends = reason == DLL_PROCESS_DETACH && reserved != nullptr;
  return process_ends ? TRUE : DllMainCRTStartup(module, reason, reserved);
}
