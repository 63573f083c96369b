import "fake-indexeddb/auto";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { ChatState } from "@/chat/chat-state";
import { newMessage } from "@/chat/messages";
import { newRecord } from "@/chat/record";
import type { ChatMessage } from "@/chat/types";
import { currentFiles } from "@/chat/workspace";
import { chatStore } from "@/extension/chat-store";

type Action = (state: ChatState, disk: { full: boolean }) => unknown;

const action = fc.oneof<fc.Arbitrary<Action>[]>(
  fc.string().map((text) => (state) => state.append(newMessage("user", [{ type: "text", text }]))),
  fc.nat(5).map((length) => (state) => state.truncate(Math.min(length, state.messages.length))),
  fc.constant((state) => state.messages.length > 0 && state.dropLastMessage()),
  fc
    .tuple(fc.constantFrom("a", "b"), fc.option(fc.uint8Array({ maxLength: 2 })))
    .map((edit) => (state) => state.editFiles(new Map([edit]))),
  fc.constantFrom("", "draft").map((draft) => (state) => state.update({ draft })),
  fc.boolean().map((full) => (state, disk) => {
    disk.full = full;
    return state.save().catch(() => {});
  }),
);

test("after any changes and failed saves, the store and a watcher hold what is in memory", async () => {
  const property = fc.asyncProperty(fc.array(action, { maxLength: 30, size: "max" }), async (actions) => {
    const disk = { full: false };
    const commit: typeof chatStore.commit = (change) =>
      disk.full ? Promise.reject(new Error("full")) : chatStore.commit(change);
    const home = { store: { ...chatStore, commit }, isStored: false, onRecordSaved() {} };
    const state = new ChatState({ record: newRecord("http://phoenix", false), messages: [], files: [] }, home);
    let mirror: ChatMessage[] = [];
    state.watch(({ messages }) => {
      if (messages) mirror = [...mirror.slice(0, messages.from), ...messages.items];
    });

    for (const act of actions) await act(state, disk);
    disk.full = false;
    await state.save();

    const stored = await chatStore.load(state.record.id);
    expect([stored?.messages ?? [], mirror]).toEqual([state.messages, state.messages]);
    expect(currentFiles(stored?.files ?? [])).toEqual(state.files);
    expect(stored?.record.draft ?? "").toBe(state.record.draft);
  });
  await fc.assert(property, { seed: 1, numRuns: 100 });
});
