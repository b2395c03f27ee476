// A decoy that tests put in the working folder. The driver must never load it.
#include <cstdio>

[[gnu::constructor]] static void announce_load() { std::puts("a planted library was loaded"); }
