import { expect, onTestFinished, test, vi } from "vitest";
import { toChunks } from "@/agent/stream";

test("the deltas of a call's input are joined by the frame, each call's apart", async () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  async function* stream() {
    for (const [id, delta, gapMs] of [
      ["a", '{"n', 0],
      ["b", "{", 0],
      ["a", '":', 10],
      ["a", "1", 25],
      ["b", '"m"', 0],
      ["a", "2}", 1],
    ] as const) {
      vi.advanceTimersByTime(gapMs);
      yield { type: "tool-input-delta" as const, id, delta };
    }
  }
  const callee = { provider: "openai" as const, credentials: {}, baseUrl: "", model: "" };
  const chunks = await Array.fromAsync(toChunks(Promise.resolve({ stream: stream() }), {}, callee));
  expect(chunks.filter(({ type }) => type === "tool-input-delta")).toMatchObject([
    { toolCallId: "a", inputTextDelta: '{"n":1' },
    { toolCallId: "b", inputTextDelta: '{"m"' },
  ]);
});
