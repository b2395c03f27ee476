#include "support/process/console.h"

#include <atomic>

#include "support/windows/win32.h"

namespace weft {
namespace {

std::atomic<bool> interrupt_arrived = false;

BOOL WINAPI note_interrupt(DWORD event) {
  interrupt_arrived = true;
  // For close, logoff and shutdown events, Windows kills the process as soon as this handler returns.
  // Blocking gives the main thread a few seconds to finish.
  if (event != CTRL_C_EVENT && event != CTRL_BREAK_EVENT) Sleep(INFINITE);
  return TRUE;
}

}  // namespace

void catch_interrupts() { SetConsoleCtrlHandler(note_interrupt, TRUE); }

bool interrupted() { return interrupt_arrived; }

std::optional<unsigned> terminal_width() {
  HANDLE console = GetStdHandle(STD_ERROR_HANDLE);
  CONSOLE_SCREEN_BUFFER_INFO screen{};
  if (!GetConsoleScreenBufferInfo(console, &screen)) return std::nullopt;
  return screen.srWindow.Right - screen.srWindow.Left + 1;
}

}  // namespace weft
