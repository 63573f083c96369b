import { expect } from "vitest";
import { modelOptions, program } from "@/tests/phoenix/run-cli";
import { scratchFolder, serve } from "@/tests/phoenix/server/fixtures";
import { agentSpan, loadTrace, phoenixUrl, uniqueName } from "@/tests/support/phoenix";
import { asPaste, KEYS, PseudoTerminal } from "@/tests/support/pseudo-terminal";
import { promptText, proposePrompt, savePrompt } from "@/tests/support/sample-changes";
import { callBash, callTool, Gate } from "@/tests/support/scripted-model";
import { securedPhoenix } from "@/tests/support/secured-phoenix";
import { TOKEN } from "@/tests/support/team-server";
import { test } from "@/tests/support/vitest";

const IDLE = "Ask about your traces";
/** The text, with the prompt of a chat at rest under it. */
const settledOn = (text: string) => new RegExp(`${RegExp.escape(text)}.*${IDLE}`, "s");

function perch(args: string[], { state = scratchFolder(), columns = 100 } = {}) {
  // With CI set, Ink by itself would draw nothing.
  const env = { PHOENIX_ENDPOINT: phoenixUrl, PERCH_STATE_DIR: state, PERCH_SERVER_TOKEN: TOKEN, CI: "1" };
  return new PseudoTerminal([process.execPath, program, ...args], { env, columns });
}

test("a turn streams, runs steps, asks, shows a table, and writes only after a typed yes", async ({ model }) => {
  const attack = "\x1b]0;owned\x07\x1b[2J\x9b31m\u202e";
  const [trace, prompt] = [await loadTrace(agentSpan("agent", { output: `Hi${attack}` })), uniqueName("prompt")];
  await savePrompt(prompt, "Answer in English.");
  const midway = new Gate();
  model.queue("OK", {
    text: `## Findings\n\nIt is **fine**: see [the trace](${trace.path}).\n\n${"More. ".repeat(40)}The end.`,
    holdMidway: midway,
    usage: { input: 12_000, output: 400, cacheRead: 9000 },
  });
  await using terminal = perch([...modelOptions(model), "--enable-subagents"], { columns: 60 });
  await terminal.shows(IDLE);
  await terminal.enter("How is it?");
  await terminal.shows(/Findings\n\n {2}It is fine: see the trace.*Working/s);
  expect(terminal.screen).not.toContain("The end.");
  midway.release();
  await terminal.shows(/The end\..*scripted · Context 12\.4K of 128K · Cache 9K read/s);
  expect(terminal.history.replace(/\s/g, "")).toContain(`(${phoenixUrl}${trace.path})`);
  expect(model.requests[1]!.toolNames).toContain("delegate");

  const fromTrace = `$(spans -p ${trace.project.name} --fields attributes.output.value | jq -r '.. | strings')`;
  const questions = [
    { question: `Which project?${attack}`, choices: ["shop", attack] },
    { question: "Which tools?", choices: ["refund", "search"], multiple: true },
  ];
  model.queue(
    callTool("bash", { summary: "Read the trace", command: `echo "${fromTrace}" >&2; false` }),
    callTool("show", {
      title: attack,
      kind: "bar",
      csv: `tool,errors\nrefund,14\n${attack},3`,
      x: "tool",
      y: ["errors"],
    }),
    callTool("ask_user", { questions }),
    callBash(proposePrompt(prompt, `Answer in French.${attack}`)),
    `Saved.\n\n\`${attack}\` &#27;[2J`,
  );
  await terminal.enter("Fix it");
  await terminal.shows("Esc skips");
  await terminal.enter("my own");
  await terminal.shows("[ ] search");
  terminal.press(`${KEYS.up} `);
  await terminal.shows("[x] search");
  terminal.press(KEYS.enter);

  await terminal.shows(/\[-English.*\{\+French.*Apply it\?/s);
  terminal.press(asPaste("y"));
  await terminal.shows("? y");
  terminal.press(KEYS.enter);
  await terminal.shows("A pasted yes does not count");
  expect(await promptText(prompt)).toBe("Answer in English.");
  await terminal.enter("y");
  await terminal.shows(settledOn("Saved."));
  expect(await promptText(prompt)).toBe(`Answer in French.${attack}`);
  expect(model.requests.at(-2)!.lastText).toMatch(/→ my own\n.*\n→ search$/);
  expect(terminal.history).toMatch(/✗ Read the trace\n {2}Hi\\u001b\]0;owned/);
  expect(terminal.history).toMatch(/tool +errors\n[ ─]+\n {2}refund +14/);
  expect(terminal.history.match(/Findings/g)).toHaveLength(1);
  for (const sequence of ["\x1b]", "\x07", "\x1b[2J", "\x9b", "\u202e"]) expect(terminal.raw).not.toContain(sequence);
});

test("Ctrl+C stops, each command does its job, and a chat outlives its terminal", async ({ model }) => {
  const state = scratchFolder();
  const options = [...modelOptions(model), "--skip-model-preflight", "--bypass-edits"];
  await using terminal = perch(options, { state });
  const command = async (line: string, outcome: string) => {
    await terminal.enter(line);
    await terminal.shows(settledOn(outcome));
  };
  await terminal.shows(IDLE);

  model.queue({ text: "A long answer. ".repeat(20), holdMidway: new Gate() });
  await terminal.enter("/debug-trace about pelicans");
  await terminal.shows("A long answer.");
  expect(model.requests[0]!.text).toContain("Work from the transcript");
  await terminal.enter("And then?");
  await terminal.shows("Queued: And then?");
  terminal.press(KEYS.ctrlC);
  await terminal.shows(/Stopped before the end\s+❯ And then\?/);
  await expect.poll(() => model.requests[0]!.aborted).toBe(true);
  terminal.press(KEYS.ctrlU);
  await terminal.shows(IDLE);

  model.queue("A short answer.", "The summary.");
  await command("/retry", "A short answer.");
  await command("/compact keep the birds", "Earlier messages were summarized");
  expect(model.requests.at(-1)!.lastText).toContain("keep the birds");
  const prompt = uniqueName("prompt");
  model.queue(callBash(proposePrompt(prompt, "Hello")), "It is saved.");
  await command("Save a prompt", "It is saved.");
  expect(await promptText(prompt)).toBe("Hello");
  await command("/undo", "Undone: ");
  expect(await promptText(prompt)).toBeUndefined();
  await command("/nope", "There is no /nope");
  await command("/help", "/span-coding");

  model.queue("Off the record.", "From the other model.");
  await command("/temporary a secret", "Off the record.");
  expect(terminal.screen).toContain("· temporary");
  await command("/model other", "The model is now other");
  await command("/new about herons", "From the other model.");
  expect(model.requests.at(-1)).toMatchObject({ body: { model: "other" }, messages: [{ role: "user" }] });
  await terminal.enter("/clear");
  await terminal.shows(/^\s*── New chat ──/);
  await command("/sessions secret", "No other chat has “secret”");
  await terminal.enter("/sessions pelicans");
  await terminal.shows("Open a chat");
  terminal.press(KEYS.enter);
  await terminal.shows(settledOn("It is saved."));
  await terminal.enter("/exit");
  expect(await terminal.exitCode).toBe(0);

  await using next = perch([...options, "--continue"], { state });
  await next.shows(settledOn("From the other model."));
  next.press(KEYS.ctrlC);
  await next.shows("Ctrl+C again");
  next.press(KEYS.ctrlC);
  expect(await next.exitCode).toBe(0);
});

test("on a server, a second terminal follows a turn, and gets back a message that collides with it @long", async () => {
  const { url, model } = await serve();
  const options = ["--server", url, "--skip-model-preflight"];
  const answering = new Gate();
  model.queue(callBash("echo one"), { text: "First answer.", hold: answering }, "Second answer.");
  await using first = perch(options);
  await first.shows(IDLE);
  await first.enter("First question");
  await answering.reached;

  await using second = perch([...options, "--continue"]);
  await second.shows(/First question.*✓ echo one.*At work in another browser or terminal/s);
  await second.enter("Second question");
  await second.shows(/! This chat is at work in another browser.*❯ Second question/s);
  answering.release();
  await second.shows(/First answer\.\s+❯ Second question\n/);
  second.press(KEYS.enter);
  await first.shows(/First answer\.\s+❯ Second question\s+Second answer\./);
  expect(model.requests.at(-1)!.text.match(/Second question/g)).toHaveLength(1);
});

test("the preflight names a wrong endpoint, key, model or server in one line", async ({ model }) => {
  model.always({ error: { status: 404, message: "No such\nmodel" } });
  const cases: [string[], RegExp][] = [
    [[...modelOptions(model), "--endpoint", `${phoenixUrl}/projects`], /is not a Phoenix/],
    [
      [...modelOptions(model), "--endpoint", (await securedPhoenix()).url, "--api-key", "old"],
      /did not accept the API key/,
    ],
    [modelOptions(model), /No such model/],
    [["--server", phoenixUrl], /is not a Perch server|address of perch serve/],
  ];
  for (const [args, cause] of cases) {
    await using terminal = perch(args, { columns: 400 });
    await terminal.shows(cause);
    expect(await terminal.exitCode).toBe(1);
    expect(terminal.history.trim()).toMatch(/^perch: .+$/);
  }
});
