import { setImmediate } from "node:timers/promises";
import { expect, test } from "vitest";
import { ReadAhead } from "@/lib/read-ahead";

test("joins the chunks that have come, and fails only after them", async () => {
  let source!: ReadableStreamDefaultController<string>;
  const stream = new ReadableStream<string>({
    start(controller) {
      source = controller;
    },
  });
  const reader = new ReadAhead(stream);
  const first = reader.read();
  for (const chunk of ["", "a"]) source.enqueue(chunk);
  expect(await first).toEqual({ text: "a", isLast: false });
  for (const chunk of ["b", "c"]) source.enqueue(chunk);
  await setImmediate();
  source.error(new Error("Cut"));
  await setImmediate();
  expect(await reader.read()).toEqual({ text: "bc", isLast: false });
  await expect(reader.read()).rejects.toThrow("Cut");
});

test("stays a bounded way ahead of its reader, and ends with the stream", async () => {
  let pulls = 0;
  const chunk = "x".repeat(100_000);
  const reader = new ReadAhead(
    new ReadableStream({ pull: (source) => (++pulls > 20 ? source.close() : source.enqueue(chunk)) }),
  );
  await setImmediate();
  expect(pulls).toBeLessThan(6);
  let length = 0;
  for (let isLast = false; !isLast;) {
    await setImmediate();
    const piece = await reader.read();
    expect(piece.text).not.toBe("");
    length += piece.text.length;
    isLast = piece.isLast;
  }
  expect(length).toBe(2_000_000);
});
