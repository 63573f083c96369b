import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { ROOT } from "@/scripts/lib/programs";

const complete = { PATH: "", PERCH_BROWSER: process.execPath, DISPLAY: ":0", PERCH_PHOENIX_VERSION: "0.0.0" };
const cases = [
  ["uv", {}, /^Install uv/],
  ["a browser", { PERCH_BROWSER: "no-such-browser" }, /no-such-browser, which does not exist/],
  ["a usable endpoint", { PHOENIX_ENDPOINT: "ftp://localhost" }, /is not a web address/],
  ...(process.platform === "linux" ? [["a display", { DISPLAY: "" }, /no display/]] : []),
];

test.for(cases)("without %s, npm start says what to do in one line", ([, change, advice]) => {
  const options = { cwd: ROOT, env: { ...complete, ...change }, encoding: "utf8" };
  const { status, stderr } = spawnSync(process.execPath, ["--import=tsx", "scripts/start.ts"], options);
  expect(stderr.trim().split("\n")).toEqual([expect.stringMatching(advice)]);
  expect(status).toBe(1);
});
