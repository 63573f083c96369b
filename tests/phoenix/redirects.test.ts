import { expect, test } from "vitest";
import { followRedirect } from "@/page/redirects";
import { contextFromUrl } from "@/page/routes";
import {
  buildTrace,
  failedRefund,
  loadSpans,
  phoenix,
  phoenixUrl,
  spanNodeId,
  uniqueName,
} from "@/tests/support/phoenix";

const contextOf = async (path: string) => contextFromUrl(phoenixUrl, await followRedirect(phoenixUrl + path, phoenix));

test("a redirect gives the context of the page that it leads to", async () => {
  const sessionId = uniqueName("chat/ü");
  const { spans, traceId, rootId } = buildTrace(failedRefund, { sessionId });
  const { id, name } = await loadSpans(uniqueName("my project"), spans);
  const project = { type: "project", id };
  const trace = { type: "trace", id: traceId };

  expect(await contextOf(`/redirects/projects/${encodeURIComponent(name)}?timeRangeKey=3h`)).toMatchObject({
    objects: [project],
    timeRange: { key: "3h" },
  });
  expect((await contextOf(`/redirects/traces/${traceId}`)).objects).toEqual([project, trace]);
  const span = { type: "span", id: await spanNodeId(rootId) };
  expect((await contextOf(`/redirects/spans/${rootId}`)).objects).toEqual([project, trace, span]);
  expect(await contextOf(`/redirects/sessions/${encodeURIComponent(sessionId)}`)).toMatchObject({
    view: "session",
    objects: [project, { type: "session" }],
  });
});

test("a redirect to nothing is an error, and another address stays", async () => {
  await expect(contextOf("/redirects/spans/0000000000000000")).rejects.toThrow('no span "0000000000000000"');
  expect(await followRedirect(`${phoenixUrl}/datasets`, phoenix)).toBe(`${phoenixUrl}/datasets`);
});
