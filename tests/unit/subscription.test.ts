import * as fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { z } from "zod";
import { PhoenixClient } from "@/phoenix/client";
import { readJsonParts, subscribe } from "@/phoenix/subscription";
import { type Canned, startCanned } from "@/tests/support/wire";

const multipart = (...parts: object[]) =>
  `${parts.map((part) => `\r\n--graphql\r\nContent-Type: application/json\r\n\r\n${JSON.stringify(part)}\r\n`).join("")}--graphql--\r\n`;

test("reads the same parts however the bytes are split", async () => {
  const text = fc.oneof(fc.string({ unit: "grapheme" }), fc.constant("\r\n--graphql\r\n{"));
  const property = fc.asyncProperty(
    fc.array(fc.record({ text })),
    fc.integer({ min: 1, max: 90 }),
    async (parts, size) => {
      const bytes = new TextEncoder().encode(multipart(...parts));
      const body = new ReadableStream({
        start(controller) {
          for (let at = 0; at < bytes.length; at += size) controller.enqueue(bytes.slice(at, at + size));
          controller.close();
        },
      });
      expect(await Array.fromAsync(readJsonParts(body))).toEqual(parts);
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 50 });
});

test("a stream carries the root path once", async () => {
  const server = await startCanned({ body: { payload: { data: 1 } } });
  onTestFinished(server.close);
  const phoenix = new PhoenixClient({ baseUrl: `${server.url}/tools/ml/phoenix`, fetch });
  expect(await Array.fromAsync(subscribe(phoenix, z.number(), "", {}))).toEqual([1]);
  expect(server.requests).toMatchObject([{ path: "/tools/ml/phoenix/graphql" }]);
});

test("skips heartbeats, and throws what Phoenix or a proxy refuses with", async () => {
  const read = async (reply: Canned) => {
    const server = await startCanned(reply);
    onTestFinished(server.close);
    return Array.fromAsync(subscribe(new PhoenixClient({ baseUrl: server.url, fetch }), z.number(), "", {}));
  };
  const headers = { "content-type": "multipart/mixed;boundary=graphql" };
  const errors = [{ message: "Viewers cannot perform this action" }];

  expect(await read({ headers, body: multipart({}, { payload: { data: 1 } }, {}) })).toEqual([1]);
  await expect(read({ headers, body: multipart({ payload: { data: null, errors } }) })).rejects.toThrow("Viewers");
  await expect(read({ status: 503, body: "Server is at capacity and cannot process more requests" })).rejects.toThrow(
    "more spans queued",
  );
  await expect(read({ body: { errors } })).rejects.toThrow("Viewers");
  await expect(read({ headers: { "content-type": "text/html" }, body: "<html>" })).rejects.toThrow("text/html");
});
