// The bridge's Winelib half: a Linux program that Windows programs can start and connect pipes to.
#include <string.h>
#include <windows.h>

#include "relay.h"

// Wine's ReadFile writes only to memory that Wine manages, such as the stack, so the data is copied through
// `block`.
static bool read_input(void* bytes, size_t size) {
  char block[1 << 16];
  DWORD count = 0;
  for (size_t done = 0; done < size; done += count) {
    if (!ReadFile(GetStdHandle(STD_INPUT_HANDLE), block, min(size - done, sizeof block), &count, NULL) ||
        count == 0)
      return false;
    memcpy((char*)bytes + done, block, count);
  }
  return true;
}

static bool write_to(DWORD stream, const void* bytes, size_t size) {
  DWORD count = 0;
  return WriteFile(GetStdHandle(stream), bytes, size, &count, NULL) && count == size;
}

static bool write_output(const void* bytes, size_t size) { return write_to(STD_OUTPUT_HANDLE, bytes, size); }

static bool write_error(const void* bytes, size_t size) { return write_to(STD_ERROR_HANDLE, bytes, size); }

int main(int argc, char** argv) {
  argv[0] = WEFT_HOST_COMPILER;
  return relay_requests(argc, argv, (struct WindowsStreams){read_input, write_output, write_error});
}
