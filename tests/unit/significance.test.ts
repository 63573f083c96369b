import * as fc from "fast-check";
import { expect, test } from "vitest";
import { fisherExact, mannWhitney } from "@/lib/significance";
import { spread } from "@/lib/spread";

// The expected p-values are SciPy's.
test.each([
  [3, 4, 1, 4, 0.485714286],
  [0, 10, 0, 12, 1],
  [1, 10, 11, 14, 0.00275945619],
  [20, 100, 45, 120, 0.00493927384],
  [1000, 5000, 1150, 5000, 0.00028568259],
  [0, 30, 30, 30, 1.69112339e-17],
])("Fisher's test of %i in %i against %i in %i gives %f", (a, ofA, b, ofB, p) => {
  expect(fisherExact({ count: a, total: ofA }, { count: b, total: ofB }) / p).toBeCloseTo(1, 6);
});

test.each([
  [[1, 2, 3, 4, 5], [3, 6, 7, 8, 9, 10], 0.0281000636],
  [[1, 1, 2, 2, 2, 3], [2, 3, 3, 3, 4], 0.0438373883],
  [[5, 1, 9], [4, 6, 2], 1],
])("Mann and Whitney's test of %j against %j gives %f", (a, b, p) => {
  expect(mannWhitney(a, b)).toBeCloseTo(p, 6);
});

test("samples that are all one value do not differ", () => {
  expect(mannWhitney([3, 3, 3], [3, 3])).toBe(1);
});

test("a spread holds as many distinct items as asked for, in order", async () => {
  await fc.assert(
    fc.property(fc.nat(500), fc.nat(600), (length, count) => {
      const drawn = spread([...Array(length).keys()], count);
      expect(drawn).toHaveLength(Math.min(length, count));
      expect(drawn.every((item, index) => item < length && item > (drawn[index - 1] ?? -1))).toBe(true);
    }),
    { seed: 1 },
  );
});

test("a spread draws evenly from items that take turns", () => {
  const odd = spread([...Array(300).keys()], 150).filter((item) => item % 2 === 1);
  expect(Math.abs(odd.length - 75)).toBeLessThan(4);
});
