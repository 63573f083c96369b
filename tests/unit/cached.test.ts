import { expect, test, vi } from "vitest";
import { cached } from "@/lib/cached";

test("keeps a value until it is stale, and never a failure", async () => {
  const source = vi.fn().mockRejectedValueOnce(new Error("Busy")).mockResolvedValueOnce(1).mockResolvedValueOnce(2);
  const onStale = vi.fn();
  const read = cached(source, onStale);
  await expect(read()).rejects.toThrow("Busy");
  expect([await read(), await read()]).toEqual([1, 1]);
  onStale.mock.calls[0]![0]();
  expect(await read()).toBe(2);
});
