// A library that must never be loaded.
#include <cstdio>

[[gnu::constructor]] static void tell() { std::puts("a planted library was loaded"); }
