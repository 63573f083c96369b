import { expect, onTestFinished, test } from "vitest";
import { z } from "zod";
import { connectionOf } from "@/cli/options";
import { PhoenixClient } from "@/phoenix/client";
import { phoenixUrl } from "@/tests/support/phoenix";
import { startProxy } from "@/tests/support/proxy";

test("a read whose connection closes goes again, and a write does not", async () => {
  const proxy = await startProxy(phoenixUrl);
  onTestFinished(proxy.close);
  proxy.intercept = () => (proxy.requests.length % 2 ? "down" : undefined);
  const phoenix = new PhoenixClient(connectionOf({ endpoint: proxy.url, maxTurnTokens: 1 }));

  expect(await phoenix.graphql(z.unknown(), "{ __typename }")).toEqual({ __typename: "Query" });
  await expect(phoenix.graphql(z.unknown(), "mutation { __typename }")).rejects.toThrow("closed the connection");
  expect(proxy.requests).toHaveLength(3);
});
