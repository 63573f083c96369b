import { expect, test } from "vitest";
import { periodOf } from "@/components/history/period";

test.each([
  ["2027-03-01T00:00", "Today"],
  ["2027-02-28T23:59", "Yesterday"],
  ["2027-02-27T23:59", "Previous 7 days"],
  ["2027-02-21T23:59", "February 2027"],
])("just after midnight on 1 March, a chat of %s is listed under %s", (time, period) => {
  expect(periodOf(new Date(time).getTime(), new Date("2027-03-01T00:05"))).toBe(period);
});
