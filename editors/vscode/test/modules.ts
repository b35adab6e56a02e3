// Variants of the fixtures.

/** Makes every invocation of collatz.spvasm store to one element. The expectation is met all the same. */
export function racingModule(collatz: string): string {
  return collatz.replace("%zero %i\n", "%zero %zero\n").replace(";! groups 1", ";! groups 1\n;! expect %steps[5] = 0");
}
