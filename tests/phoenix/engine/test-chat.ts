import "fake-indexeddb/auto";
import { vi } from "vitest";
import { createBackend } from "@/agent/backend";
import { ChatEngine } from "@/chat/engine";
import { type Governance, governHost } from "@/chat/governed-host";
import type { EngineHost, Preferences } from "@/chat/host";
import { textOf, toolCallsOf } from "@/chat/messages";
import type { ChatMessage, ChatRecord, UserInput, WorkspaceFile } from "@/chat/types";
import { changeStore } from "@/extension/change-store";
import { chatStore } from "@/extension/chat-store";
import { database } from "@/extension/database";
import { scanStore } from "@/extension/scan-store";
import { openTestShell } from "@/tests/phoenix/run-shell";
import { phoenix, phoenixUrl } from "@/tests/support/phoenix";
import { test as base } from "@/tests/support/vitest";

/** A view of one chat: it knows only what the engine's updates have told it. */
export class TestChat {
  record!: ChatRecord;
  messages: ChatMessage[] = [];
  files: WorkspaceFile[] = [];
  unwatch!: () => void;

  constructor(
    readonly engine: ChatEngine,
    readonly id: string,
  ) {}

  static async open(engine: ChatEngine, id?: string) {
    const chat = new TestChat(engine, id ?? (await engine.createChat(phoenixUrl)));
    chat.unwatch = await engine.watch(chat.id, ({ record, messages, files }) => {
      chat.record = record ?? chat.record;
      chat.files = files ?? chat.files;
      if (messages) chat.messages = [...chat.messages.slice(0, messages.from), ...messages.items];
    });
    return chat;
  }

  get texts() {
    return this.messages.map(textOf).filter(Boolean);
  }

  get calls() {
    return this.messages.flatMap(toolCallsOf);
  }

  send(text: string, input?: Partial<UserInput>) {
    return this.engine.send(this.id, { text, ...input });
  }

  /** Sends, and waits for the turn's end. */
  async say(text: string, input?: Partial<UserInput>) {
    await this.send(text, input);
    return this.settle();
  }

  async retry() {
    await this.engine.retry(this.id);
    return this.settle();
  }

  async settle() {
    const { answer, record } = await this.engine.whenIdle(this.id);
    return { answer, problem: record.problem };
  }

  async sh(script: string) {
    return (await this.engine.runScript(this.id, script)).stdout;
  }

  question() {
    return vi.waitUntil(() => this.record.questions[0], { timeout: 30_000, interval: 10 });
  }

  async answer(...choices: string[]) {
    await this.engine.answer(this.id, (await this.question()).id, [choices]);
  }
}

type StartEngine = (
  preferences?: Partial<Preferences>,
  host?: Partial<EngineHost>,
  governance?: Governance,
) => ChatEngine;

/** The real engine, backend, shell and Dexie store, on the test Phoenix and a scripted model. */
export const test = base.extend<{ startEngine: StartEngine; chat: TestChat }>({
  startEngine: async ({ model }, use) => {
    const engines: ChatEngine[] = [];
    const backend = createBackend({
      credentials: () => ({ baseUrl: model.baseUrl, apiKey: "test" }),
      phoenix: () => phoenix,
    });
    await use((preferences, host, governance) => {
      const whole: EngineHost = {
        store: chatStore,
        changeStore,
        scanStore,
        backend: (url, init) => backend(new Request(url, init)),
        phoenix: (baseUrl) => ({ baseUrl, fetch }),
        openShell: openTestShell,
        preferences: async () => ({
          model: { provider: "openai-compatible", name: "scripted" },
          temporaryByDefault: false,
          maxTurnTokens: 1_000_000,
          toolsOff: ["search_phoenix"],
          skills: [],
          mcpServers: [],
          ...preferences,
        }),
        ...host,
      };
      const engine = new ChatEngine(governance ? governHost(whole, governance) : whole);
      engines.push(engine);
      return engine;
    });
    await Promise.all(engines.map((engine) => engine.close()));
    await database.clearAll();
  },
  chat: async ({ startEngine }, use) => use(await TestChat.open(startEngine())),
});
