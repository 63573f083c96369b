import * as fc from "fast-check";
import { afterEach, expect, test, vi } from "vitest";
import { LastGood } from "@/lib/last-good";
import { FEATURE_NAMES, parsePolicy, parsePolicyText, toReading } from "@/lib/policy";
import { PROVIDER_IDS } from "@/lib/provider-ids";
import { effective, mergePolicies } from "@/lib/rules";

afterEach(() => void vi.useRealTimers());

test.each([
  ['{"enabled": "false"}', "enabled: "],
  ['{"forbids": ["shell"]}', '"forbids"'],
  ['{"forbid": ["shel"]}', "forbid.0: "],
  ['{"providers": "openai"}', "providers: "],
  ['{"allowedPhoenixes": ["phoenix.example.com"]}', "allowedPhoenixes.0: "],
  ['{"skills": [{"name": "a", "description": "b", "instructions": "c", "files": {"../x": ""}}]}', "skills.0.files"],
  ['{"forbid": ["shell",]}', "not JSON"],
  ["null", "expected object"],
])("%s turns Perch off, and the message names the fault", (text, fault) => {
  const rules = mergePolicies([toReading("browser", () => parsePolicyText(text))]);
  expect(rules.off?.message).toContain(fault);
  expect(Object.keys(rules.forbidden)).toEqual(FEATURE_NAMES);
});

test("names and addresses are read as meant", () => {
  expect(
    parsePolicy({ forbid: ["Web access", "sub-agents"], allowedPhoenixes: ["HTTPS://Px.Example:443/a/"] }),
  ).toMatchObject({
    forbid: ["webAccess", "subagents"],
    allowedPhoenixes: ["https://px.example/a"],
  });
});

test("a thing is on only if both policies and the user allow it", async () => {
  const policy = fc
    .record(
      { enabled: fc.boolean(), forbid: fc.subarray(FEATURE_NAMES), providers: fc.subarray([...PROVIDER_IDS]) },
      { requiredKeys: [] },
    )
    .map(parsePolicy);
  await fc.assert(
    fc.asyncProperty(policy, policy, fc.boolean(), async (browser, server, wanted) => {
      const both = [browser, server];
      const rules = mergePolicies([
        { source: "browser", policy: browser },
        { source: "server", policy: server },
      ]);
      for (const feature of FEATURE_NAMES) {
        const isAllowed = both.every(({ enabled, forbid }) => enabled && !forbid.includes(feature));
        const { value, setBy } = effective(rules, feature, wanted);
        expect([value, setBy === "user"]).toEqual([wanted && isAllowed, isAllowed]);
      }
      for (const id of PROVIDER_IDS)
        expect(!rules.forbiddenProviders[id]).toBe(both.every(({ providers }) => providers?.includes(id) ?? true));
    }),
    { seed: 7 },
  );
});

test("a source is waited for only once, and its last answer outlasts its silence and its failure", async () => {
  vi.useFakeTimers({ toFake: ["Date"] });
  const known = new LastGood<string>();
  const fail = () => Promise.reject(new Error("down"));
  await expect(known.read("key", fail)).rejects.toThrow("down");
  expect(await known.read("key", async () => "first")).toBe("first");

  const answer = Promise.withResolvers<string>();
  const load = vi.fn(() => answer.promise);
  expect(await known.read("key", load)).toBe("first");
  vi.setSystemTime(Date.now() + 60_000);
  expect([await known.read("key", load), await known.read("key", load)]).toEqual(["first", "first"]);
  answer.resolve("second");
  await expect(known.renew("key", fail)).rejects.toThrow("down");
  expect(load).toHaveBeenCalledTimes(1);
  expect(await known.read("key", load)).toBe("second");
});
