// The parts of <stdio.h> that the examples use. See start.c.
#pragma once

#include <stddef.h>

typedef struct File FILE;
extern FILE* stderr;

int printf(const char* format, ...);
int fprintf(FILE* file, const char* format, ...);
