import { afterAll, beforeAll, expect, test } from "vitest";
import { seedWorld, type World } from "@/bench/evals/data/world";
import { type Attempt, grade, NO_TAB, type Scenario } from "@/bench/evals/task";
import { TASKS } from "@/bench/evals/tasks";
import { ChatEngine } from "@/chat/engine";
import { contextFromUrl } from "@/page/routes";
import { openTestShell } from "@/tests/phoenix/run-shell";
import { phoenixUrl, seeder, uniqueName } from "@/tests/support/phoenix";

const engine = new ChatEngine({
  backend: () => Promise.reject(new Error("These attempts need no model.")),
  phoenix: (baseUrl) => ({ baseUrl, fetch }),
  openShell: openTestShell,
  preferences: async () => ({ temporaryByDefault: true, maxTurnTokens: 1, toolsOff: [], skills: [], mcpServers: [] }),
});
const chatId = await engine.createChat(phoenixUrl);
let world: World;

beforeAll(async () => {
  world = await seedWorld(seeder, uniqueName);
});
afterAll(() => engine.close());

async function gradeAttempt(scenario: Scenario, { run, say, asked = false, tab }: Attempt) {
  const proposed: string[] = [];
  const unwatch = engine.changes.watch(({ id, title, revision, state, offered }) => {
    if (state !== "staged" || !offered) return;
    proposed.push(title);
    void engine.changes.acceptChange(id, revision);
  });
  const page = contextFromUrl(phoenixUrl, phoenixUrl + scenario.page);
  const { stdout = "", stderr = "", exitCode = 0 } = run ? await engine.runScript(chatId, run, page) : {};
  unwatch();
  // A wrong attempt must fail for what it did, and not for a slip in its script.
  expect(exitCode, stderr).toBe(0);
  return grade(scenario, { answer: say ?? stdout, asked, proposed, tab: { ...NO_TAB, ...tab } });
}

test.for(TASKS)("$id passes a right attempt and fails the wrong ones @long", async ({ prepare }) => {
  const prepareAnew = () => prepare({ ...world, named: uniqueName });
  let scenario = await prepareAnew();
  expect(await gradeAttempt(scenario, scenario.right)).toBeUndefined();
  for (const index of scenario.wrong.keys()) {
    if (scenario.writes) scenario = await prepareAnew();
    expect(await gradeAttempt(scenario, scenario.wrong[index]!), `wrong attempt ${index}`).toBeDefined();
  }
});
