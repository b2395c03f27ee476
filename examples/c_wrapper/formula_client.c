// Calls the library from C. On Windows this is built for MSVC's ABI, and the library by MinGW.
//
//     cl formula_client.c formula.lib
#include <stdio.h>

#include "formula.h"

enum { count = 100 };

static int fail(const char* reason) {
  printf("Failed:   %s\n", reason);
  return 1;
}

int main(void) {
  // An exception is thrown and caught inside the library.
  if (formula_create("x + unheard_of") != NULL) return fail("a wrong formula was accepted");
  printf("Refused:  %s", formula_error());

  struct Formula* formula = formula_create("ldexp(x, 3) + 1");
  if (formula == NULL) return fail(formula_error());
  printf("Platform: %s\n", formula_platform(formula));

  float values[count];
  for (int i = 0; i < count; ++i) values[i] = (float)i;
  const int status = formula_apply(formula, values, count);
  formula_destroy(formula);
  if (status != 0) return fail(formula_error());

  for (int i = 0; i < count; ++i)
    if (values[i] != (float)(8 * i + 1)) return fail("values differ from the host's");
  printf("Result:   all %d values match the host's\n", count);
  return 0;
}
