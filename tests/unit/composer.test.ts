import { describe, expect, test } from "vitest";
import { Draft } from "@/components/composer/draft";
import { mentionedIn, triggerAt } from "@/components/composer/trigger";

function openDraft(text: string) {
  const seen = { shown: text, stored: [] as string[] };
  const show = (shown: string) => Object.assign(seen, { shown });
  return { seen, draft: new Draft(text, show, async (stored) => void seen.stored.push(stored)) };
}

describe("a draft", () => {
  test("follows the engine, but not over what is being typed", async () => {
    const { draft, seen } = openDraft("");
    draft.follow("rewound");
    expect(seen.shown).toBe("rewound");
    draft.edit("typing");
    draft.follow("from another view");
    draft.saveSoon.flush();
    expect(seen).toEqual({ shown: "typing", stored: ["typing"] });
  });

  test("takes a rewind that arrives just behind its own save", () => {
    const { draft, seen } = openDraft("");
    draft.edit("mine");
    draft.saveSoon.flush();
    draft.follow("mi");
    expect(seen.shown).toBe("mine");
    draft.follow("mine");
    draft.follow("rewound\n\nmine");
    expect(seen.shown).toBe("rewound\n\nmine");
  });

  test("keeps what is typed while a message is on its way", async () => {
    const { draft, seen } = openDraft("first");
    await draft.handOver(async () => {
      draft.edit("second");
      draft.saveSoon.flush();
      expect(seen.stored).toEqual([]);
      draft.follow("");
    });
    expect(seen).toEqual({ shown: "second", stored: ["second"] });
  });

  test("comes back, and is stored, when sending fails", async () => {
    const { draft, seen } = openDraft("first");
    const sending = draft.handOver(() => Promise.reject(new Error("Disk full")));
    expect(seen.shown).toBe("");
    draft.edit("second");
    await expect(sending).rejects.toThrow("Disk full");
    expect(seen).toEqual({ shown: "first\nsecond", stored: ["first\nsecond"] });
  });
});

describe("/ and @", () => {
  const shop = { type: "project", id: "1", name: "shop" } as const;

  test.each([
    ["/deb", { sign: "/", start: 0, query: "deb" }],
    ["see (@golden se", { sign: "@", start: 5, query: "golden se" }],
    ["/debug this", undefined],
    ["and/or", undefined],
    ["ann@example.com", undefined],
    ["3 @ 5", undefined],
    ["@shop is slow", undefined],
  ])("at the end of %j", (text, trigger) => {
    expect(triggerAt(text, text.length, [shop])).toEqual(trigger);
  });

  test("a mention is sent only while the text names it", () => {
    expect(mentionedIn("Is @shop, or @shop-eu, slow?", [shop])).toEqual([shop]);
    expect(mentionedIn("Is @shop-eu slow?", [shop])).toEqual([]);
  });
});
