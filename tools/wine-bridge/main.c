// The bridge's Winelib half: a Linux program that Windows programs can start, and that has Windows' streams.
#include <string.h>
#include <windows.h>

#include "relay.h"

// Wine reads only into memory that it manages, as it does the stack.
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

int main(int count, char** words) {
  words[0] = WEFT_HOST_COMPILER;
  return relay_requests(count, words, (struct WindowsStreams){read_input, write_output, write_error});
}
