// The parts of <stdlib.h> that the examples use. See start.c.
#pragma once

#include <stddef.h>

#define EXIT_SUCCESS 0
#define EXIT_FAILURE 1

void* calloc(size_t count, size_t size);
void free(void* block);
_Noreturn void exit(int status);
