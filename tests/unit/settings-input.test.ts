import "fake-indexeddb/auto";
import { describe, expect, test } from "vitest";
import { providerForKey, readTypedCredentials } from "@/components/setup/typed-credentials";
import { readServer, readTokenCount, secretHint } from "@/components/setup/typed-values";
import { MAX_NOTES_LENGTH, readProjectNotes, saveProjectNotes } from "@/extension/project-notes";
import {
  readCredentialsOnTrial,
  readSavedCredentials,
  readSettings,
  saveCredentials,
  tryCredentials,
  updateSettings,
} from "@/extension/settings";
import { readSecret, readUrl } from "@/lib/typed-values";

describe("typed values", () => {
  test.each(["200000", " 200,000 ", "200.000", "200 000", "200\u202f000", "200'000", "200k", "200 K", "0.2M", "0,2m"])(
    "%j is 200,000 tokens",
    (typed) => expect(readTokenCount(typed, "It")).toBe(200_000),
  );

  test.each(["", "128", "-5000", "1.5", "20,00", "1,000k", "lots", "1e99", "9999M"])(
    "%j is no token count",
    (typed) => {
      expect(() => readTokenCount(typed, "It")).toThrow(/It must be a number from 1,000/);
    },
  );

  test.each([
    [" localhost:6006/ ", "http://localhost:6006"],
    ["phoenix:6006", "http://phoenix:6006"],
    ["httpd.example.com", "https://httpd.example.com"],
    ["example.com/mcp/?a=1#top", "https://example.com/mcp/?a=1"],
    ["HTTP://Example.com", "http://example.com"],
  ])("%j is the address %s", (typed, url) => expect(readUrl(typed, "It")).toBe(url));

  test.each([
    "",
    "two words",
    "ftp://a.com",
    "http:/a.com",
    "javascript:void(0)",
    "https://*.a.com",
    "https://me:pw@a.com",
  ])("%j is no address", (typed) => expect(() => readUrl(typed, "It")).toThrow(/^It (must|cannot)/));

  test("a secret is read as pasted, refused when damaged, and never hinted at in full", () => {
    for (const typed of [" sk-1\n", '"sk-1"', "Bearer sk-1"]) expect(readSecret(typed, "It")).toBe("sk-1");
    for (const typed of ["sk 1", "sk-…1"]) expect(() => readSecret(typed, "It")).toThrow(/Copy it again/);
    expect([secretHint("short"), secretHint("sk-0123456789abcdef")]).toEqual(["••••", "••••cdef"]);
  });
});

describe("a saved secret", () => {
  test("stays while its field is empty, and never follows the address to another host", () => {
    const saved = { apiKey: "old" };
    expect(readTypedCredentials("openai", { apiKey: "" }, saved)).toEqual(saved);
    expect(readTypedCredentials("openai", { apiKey: " new " }, saved)).toEqual({ apiKey: "new" });
    expect(() => readTypedCredentials("openai", { baseUrl: "example.com" }, saved)).toThrow(
      /not sent to a new address/,
    );

    const server = { url: "https://a.example/mcp", token: "old" };
    expect(readServer({ url: "a.example/v2", token: "" }, server).token).toBe("old");
    expect(readServer({ url: "b.example/mcp", token: "" }, server).token).toBeUndefined();
  });

  test("gives way to another kind of secret", () => {
    const typed = { accessKeyId: "id", secretAccessKey: "secret" };
    expect(readTypedCredentials("bedrock", typed, { apiKey: "old" })).toEqual(typed);
  });

  test("is untouched by a test of another", async () => {
    await saveCredentials("openai", { apiKey: "works" });
    const trial = tryCredentials({ openai: { apiKey: "wrong" } }, async () => {
      expect(await readCredentialsOnTrial()).toEqual({ openai: { apiKey: "wrong" } });
      expect(await readSavedCredentials()).toEqual({ openai: { apiKey: "works" } });
      throw new Error("refused");
    });
    await expect(trial).rejects.toThrow("refused");
    expect(await readCredentialsOnTrial()).toEqual({});
  });
});

test("a key pasted under a rival provider goes to its own, unless an address is set", () => {
  expect(providerForKey("anthropic", { apiKey: " sk-proj-1" })).toBe("openai");
  expect(providerForKey("anthropic", { apiKey: "sk-proj-1", baseUrl: "gateway.example" })).toBe("anthropic");
  expect(providerForKey("openai-compatible", { apiKey: "AIza1" })).toBe("openai-compatible");
});

test("two changes to one list at the same time are both kept", async () => {
  await Promise.all(["a", "b"].map((site) => updateSettings(({ sites }) => ({ sites: [...sites, site] }))));
  expect((await readSettings()).sites).toEqual(["a", "b"]);
});

test("notes belong to one project of one Phoenix, and notes over the limit replace nothing", async () => {
  await saveProjectNotes("http://a", "p", " Refunds. ");
  await expect(saveProjectNotes("http://a", "p", "x".repeat(MAX_NOTES_LENGTH + 2))).rejects.toThrow(
    /2 characters over/,
  );
  expect([await readProjectNotes("http://a", "p"), await readProjectNotes("http://b", "p")]).toEqual(["Refunds.", ""]);
});
