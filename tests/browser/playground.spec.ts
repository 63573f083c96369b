import { z } from "zod";
import { accept, changeCard } from "@/tests/support/cards";
import { chips } from "@/tests/support/page";
import { type Action, callPage, playCall, waitingCard } from "@/tests/support/page-actions";
import { createDataset, createPrompt, phoenix, uniqueName } from "@/tests/support/phoenix";
import { lendModel } from "@/tests/support/phoenix-models";
import { expect, test } from "@/tests/support/playwright";
import { callTool, ScriptedModel } from "@/tests/support/scripted-model";

let inPhoenix: ScriptedModel;
let provider: Awaited<ReturnType<typeof lendModel>>;
test.beforeEach(async () => {
  test.slow();
  inPhoenix = await ScriptedModel.start();
  provider = await lendModel(inPhoenix.url);
});
test.afterEach(async () => {
  await provider.remove();
  await inPhoenix.close();
});

test("the playground is edited, run and saved through cards, and never over the user's own edits", async ({
  ready,
  model,
  perch,
}) => {
  const saved = await createPrompt(uniqueName("saved"), [{ role: "user", content: "Translate {{question}}" }]);
  const { page, panel } = await ready("/playground");
  const editor = (text: string) => page.locator(".cm-content").filter({ hasText: text });
  const card = (title: string) => changeCard(panel, title).last();
  const act = (actions: Action[], meanwhile?: () => Promise<unknown>) =>
    playCall({ panel, model }, callPage(...actions), meanwhile);
  const approve = (action: Action, title: string) => act([action], () => accept(card(title)));
  await expect(chips(panel).filter({ hasText: /playground/i })).toBeVisible();

  await test.step("an edit shows in the page, and Undo takes it back", async () => {
    const edit = { edits: [{ old: "a chatbot", new: "a poet" }], model: "anthropic:claude-sonnet-4-5" };
    const result = await approve(["edit_prompt", edit], "Edit the playground");
    expect(model.requests[0].text).toContain("\nedit_prompt {");
    expect(result).toMatch(/model: "anthropic:claude-sonnet-4-5".*You are a poet/s);
    await expect(editor("You are a poet")).toBeVisible();
    await card("Edit the playground").getByRole("button", { name: "Undo" }).click();
    await expect(editor("You are a chatbot")).toBeVisible();
    await expect(page.getByText("claude-sonnet-4-5")).toBeHidden();
    expect(await act([["read"]])).toMatch(/model: "openai:.*You are a chatbot/s);
  });

  await test.step("an edit that the user overtook is out of date", async () => {
    const result = await act([["edit_prompt", { edits: [{ old: "chatbot", new: "pirate" }] }], ["run"]], async () => {
      await expect(card("Edit the playground")).toContainText("pirate");
      await editor("You are a chatbot").fill("You are a careful chatbot");
      await accept(card("Edit the playground"));
    });
    expect(result).toMatch(/Out of date.*Not run: run.*You are a careful chatbot/s);
    await expect(card("Edit the playground")).toContainText(/out of date/i);
    await expect(editor("pirate")).toHaveCount(0);
  });

  await test.step("all of a prompt reaches the model, once the run is accepted, though the service worker stopped", async () => {
    inPhoenix.always("Forty-two.");
    const edit = {
      model: `${provider.name}:scripted`,
      parameters: { temperature: 0.25, max_tokens: 99 },
      tools: [{ name: "look_up", description: "Finds a fact", parameters: { type: "object", properties: {} } }],
      responseFormat: { name: "verdict", schema: { type: "object", properties: { answer: { type: "string" } } } },
      variables: { question: "What is six times seven?" },
    };
    const result = await act([["edit_prompt", edit], ["run"]], async () => {
      await expect(card("Edit the playground")).toContainText("look_up");
      await accept(card("Edit the playground"));
      await expect(card("Run the playground")).toContainText("1 model call");
      await expect(editor("What is six times seven?")).toBeVisible();
      expect(inPhoenix.requests).toHaveLength(0);
      await perch.stopServiceWorker();
      await accept(card("Run the playground"));
    });
    expect(result).toContain('"output":"Forty-two."');
    await expect(page.getByText("Forty-two.")).toBeVisible();
    await expect(panel.getByRole("progressbar")).toHaveCount(0);
    expect(inPhoenix.requests).toHaveLength(1);
    expect(inPhoenix.requests[0]).toMatchObject({
      system: "You are a careful chatbot",
      lastText: "What is six times seven?",
      toolNames: ["look_up"],
      body: { temperature: 0.25, max_completion_tokens: 99, response_format: { json_schema: { name: "verdict" } } },
    });
  });

  await test.step("a waiting edit survives a restart", async () => {
    const result = await act([["edit_prompt", { variables: { question: "And now?" } }]], async () => {
      await expect(card("inputs")).toContainText("now");
      await perch.closeOffscreenDocument();
      await expect(() => accept(card("inputs"))).toPass();
    });
    expect(result).toMatch(/^Applied: .*Perch restarted/s);
    await expect(editor("And now?")).toBeVisible();
  });

  await test.step("a draft is left only if the user says so", async () => {
    const result = await act([["open", { path: "/prompts" }]], () =>
      panel.getByRole("button", { name: "Stay" }).click(),
    );
    expect(result).toContain("The user chose to keep the edits in the playground");
  });

  await test.step("saving goes through the prompt's card", async () => {
    const name = uniqueName("careful");
    expect(await approve(["save_prompt", { name }], `Create prompt "${name}"`)).toContain(`saved: "${name}"`);
    const { data } = await phoenix.rest(z.any(), `/v1/prompts/${name}/latest`);
    expect(JSON.stringify(data)).toMatch(/You are a careful chatbot.*"temperature":0.25.*look_up.*verdict/);
  });

  await test.step("an edit is out of date too once the user has picked another provider", async () => {
    const result = await act([["edit_prompt", { edits: [{ old: "chatbot", new: "sailor" }] }]], async () => {
      await expect(card("Edit the playground")).toContainText("sailor");
      await page.getByRole("button").filter({ hasText: "scripted" }).click();
      await page.getByPlaceholder("Search models...").fill("gpt-4o");
      // Built-in providers are listed after custom ones.
      await page.getByRole("menu").getByText("gpt-4o", { exact: true }).last().click();
      await accept(card("Edit the playground"));
    });
    expect(result).toMatch(/Out of date.*model: "\w+:gpt-4o"/s);
    await expect(card("Edit the playground")).toContainText(/out of date/i);
    await expect(editor("sailor")).toHaveCount(0);
  });

  await test.step("instances are added and removed", async () => {
    const result = await approve(["edit_prompt", { copy: true, load: saved.name }], "Load prompt");
    await expect(editor("Translate")).toBeVisible();
    const instance = Number(new RegExp(`instance (\\d+) saved: "${saved.name}"`).exec(result)?.[1]);
    await approve(["remove_instance", { instance }], "Remove playground instance B");
    await expect(editor("Translate")).toBeHidden();
    await card("Remove playground").getByRole("button", { name: "Undo" }).click();
    await editor("Translate").fill("Mine");
    const leave = () => panel.getByRole("button", { name: "Discard and open" }).click();
    expect(await act([["open", { prompt: saved.name }]], leave)).toMatch(/View: prompt\n.*Its actions:/s);
  });
});

test("a judge and a code evaluator are written, tested, adjusted and saved in their forms @long", async ({
  ready,
  model,
}) => {
  const dataset = await createDataset(uniqueName("forms"), [
    { input: { question: "Capital of Peru?" }, output: { answer: "Lima" } },
  ]);
  const { page, panel } = await ready(`/datasets/${dataset.id}/evaluators`);
  const form = page.getByRole("dialog");
  const act = (actions: Action[], ...titles: string[]) =>
    playCall({ panel, model }, callPage(...actions), async () => {
      for (const title of titles) await accept(waitingCard(panel, title));
    });
  await expect(page.getByText(dataset.name).first()).toBeVisible();

  await test.step("a judge, on the dataset's page", async () => {
    inPhoenix.always(callTool("agrees", { label: "yes", explanation: "Both say Lima." }));
    const judge = {
      name: "agrees",
      labels: { yes: 1, no: 0 },
      model: `${provider.name}:scripted`,
      prompt: "Does {{output}} agree with {{reference.answer}}?",
      example: { output: { answer: "It is Lima" } },
    };
    const actions: Action[] = [["open_evaluator", { kind: "llm" }], ["edit_evaluator", judge], ["test_evaluator"]];
    const result = await act(actions, "Edit the evaluator", "Test the evaluator");
    expect(result).toContain("Both say Lima.");
    expect(result).not.toContain("did not take");
    await expect(form.locator('input[value="reference.answer"]').first()).toBeAttached();
    expect(inPhoenix.requests[0].text).toMatch(/Does .*It is Lima.* agree with Lima\?/s);

    await act([["edit_evaluator", { edits: [{ old: "agree", new: "clash" }] }]], "Edit the evaluator");
    await expect(form.getByText("clash with").first()).toBeVisible();
    await changeCard(panel, "Edit the evaluator").last().getByRole("button", { name: "Undo" }).click();
    await expect(form.getByText("agree with").first()).toBeVisible();
    expect(await act([["read"]])).toContain("agree with");
    await act([["save_evaluator"]], 'Create judge "agrees"');
    await expect(form).toBeHidden();
    await expect(page.getByRole("table").getByText("agrees").first()).toBeVisible();
  });

  await test.step("the saved judge, over the playground", async () => {
    const edit = { edits: [{ old: "agree", new: "fully agree" }] };
    const actions: Action[] = [["open_evaluator", { name: "agrees" }], ["edit_evaluator", edit], ["save_evaluator"]];
    expect(await act(actions, "Edit the evaluator", 'Update judge "agrees"')).toContain('evaluators: ["agrees"]');
  });

  await test.step("code", async () => {
    const code = { name: "length", range: [0, null], code: "def evaluate(output):\n    return len(output['answer'])" };
    const edit = { ...code, language: "python", example: { output: { answer: "Lima" } } };
    const actions: Action[] = [["open_evaluator", { kind: "code" }], ["edit_evaluator", edit], ["test_evaluator"]];
    expect(await act(actions, "Edit the evaluator", "Test the evaluator")).toContain('"score":4');
    await expect(form.getByText("len(output['answer'])")).toBeVisible();
    expect(await act([["save_evaluator"]], 'Create evaluator "length"')).toMatch(
      /evaluators: \["(agrees","length|length","agrees)"\]/,
    );
  });
});
