import * as fc from "fast-check";
import { expect, test } from "vitest";
import { linkTarget } from "@/lib/link-target";

const ROOTED = "https://ml.example/tools/ml/phoenix";

test.each([
  ["http://localhost:6006", "/redirects/spans/ab12", "http://localhost:6006/redirects/spans/ab12"],
  [ROOTED, "/datasets/RGF0YXNldDox?tab=a#b", `${ROOTED}/datasets/RGF0YXNldDox?tab=a#b`],
  [ROOTED, "/tools/ml/phoenix/datasets", `${ROOTED}/datasets`],
  [ROOTED, `${ROOTED}/datasets`, `${ROOTED}/datasets`],
  [ROOTED, "/../../../admin", `${ROOTED}/admin`],
  ["https://ml.example/p", "/projects", "https://ml.example/p/projects"],
])("on %s, %s gets the root path exactly once", (phoenix, href, url) => {
  expect(linkTarget(phoenix, href)).toEqual({ kind: "phoenix", url });
});

test.each([
  ["https://docs.example/a", "docs.example"],
  ["//docs.example/a", "docs.example"],
  ["/\\docs.example/a", "docs.example"],
  ["https://ml.example@docs.example/", "docs.example"],
  ["https://ml.example/tools/ml/phoenix-two/projects", "ml.example"],
  [`${ROOTED}/../other`, "ml.example"],
])("%s leads outside, to %s", (href, host) => {
  expect(linkTarget(ROOTED, href)).toMatchObject({ kind: "outside", host });
});

test.each(["javascript:void 0", "data:text/html,hi", "mailto:a@b.example", "file:///a", "options.html", "#top", ""])(
  "%j is no link",
  (href) => {
    expect(linkTarget(ROOTED, href)).toBeUndefined();
  },
);

test("a link that opens in place stays inside its Phoenix, and resolving it again changes nothing", async () => {
  const piece = fc.constantFrom("/", "//", "\\", "..", "%2e%2e", "tools/ml/phoenix", "a", "?", "#", "@", ":", "\t");
  await fc.assert(
    fc.property(fc.array(piece), (pieces) => {
      const target = linkTarget(ROOTED, `/${pieces.join("")}`);
      if (target?.kind !== "phoenix") return;
      expect(target.url).toMatch(/^https:\/\/ml\.example\/tools\/ml\/phoenix($|[/?#])/);
      expect(linkTarget(ROOTED, target.url)).toEqual(target);
    }),
    { seed: 1, numRuns: 500 },
  );
});
