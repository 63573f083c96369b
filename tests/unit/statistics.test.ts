import { mean, range, sumBy, zip } from "es-toolkit";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { cohensKappa, pairedDifference, wilsonInterval } from "@/lib/statistics";

const times = <Value>(count: number, first: Value, second: Value) => range(count).map(() => [first, second] as const);
const near = (low: number, high: number, digits = 4) => ({
  low: expect.closeTo(low, digits),
  high: expect.closeTo(high, digits),
});

test.each([
  [81, 263, 0.2553, 0.3662],
  [15, 148, 0.0624, 0.1605],
  [0, 20, 0, 0.1611],
  [1, 29, 0.0061, 0.1718],
  [0, 0, 0, 1],
])("Wilson's interval for %i of %i", (successes, total, low, high) => {
  expect(wilsonInterval(successes, total)).toMatchObject(near(low, high));
});

test("the paired difference of Student's sleep data", () => {
  const before = [0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8, 0, 2];
  const after = [1.9, 0.8, 1.1, 0.1, -0.1, 4.4, 5.5, 1.6, 4.6, 3.4];
  expect(pairedDifference(zip(before, after))).toEqual({
    value: expect.closeTo(1.58),
    ...near(0.700114, 2.459886, 5),
    significant: true,
  });
});

test.each([
  [1, 12.7062],
  [2, 4.3027],
  [5, 2.5706],
  [30, 2.0423],
  [1000, 1.9623],
])("with %i degrees of freedom the interval spans %d standard errors", (df, quantile) => {
  const values = range(df + 1).map((index) => index + 0.5);
  const error = Math.sqrt(sumBy(values, (value) => (value - mean(values)) ** 2) / df / (df + 1));
  const { value, high } = pairedDifference(values.map((after) => [0, after]));
  expect((high - value) / error).toBeCloseTo(quantile, 3);
});

test("pass or fail scores keep an interval where nothing differs, and few pairs prove nothing", () => {
  const pairs = [...times(7, 0, 1), ...times(1, 1, 0), ...times(13, 1, 1)];
  expect(pairedDifference(pairs)).toMatchObject(near(0.029, 0.493, 3));
  expect(pairedDifference(times(10, 1, 1))).toMatchObject({ ...near(-0.1633, 0.1633), significant: false });
  expect(pairedDifference(times(5, 0, 1)).significant).toBe(false);
  expect(pairedDifference(times(3, 0.2, 0.7)).significant).toBe(false);
  expect(pairedDifference(times(6, 0, 1)).significant).toBe(true);
  expect(pairedDifference([[0.2, 0.7]])).toMatchObject({ low: -Infinity, high: Infinity, significant: false });
});

test.each([10, 30, 100])(
  "of runs on %i examples that differ only by chance, few are called different",
  async (size) => {
    const coin = fc.constantFrom(0, 1);
    const pairs = fc.array(fc.tuple(coin, coin), { minLength: size, maxLength: size });
    const runs = await fc.sample(pairs, { seed: 1, numRuns: 1000, unbiased: true });
    expect(runs.filter((run) => pairedDifference(run).significant).length).toBeLessThan(65);
  },
);

test("Cohen's kappa", () => {
  const table = (a: number, b: number, c: number, d: number) =>
    cohensKappa([...times(a, "y", "y"), ...times(b, "y", "n"), ...times(c, "n", "y"), ...times(d, "n", "n")]);
  expect(table(20, 5, 10, 15)).toBeCloseTo(0.4, 10);
  expect(table(45, 15, 25, 15)).toBeCloseTo(0.1304, 4);
  expect(table(90, 0, 10, 0)).toBe(0);
  expect(table(0, 5, 5, 0)).toBe(-1);
  expect(table(9, 0, 0, 0)).toBeUndefined();
  expect(cohensKappa([])).toBeUndefined();
});
