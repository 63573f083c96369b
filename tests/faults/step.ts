import assert from "node:assert/strict";
import { textOf } from "@/chat/messages";
import type { ChatMessage } from "@/chat/types";
import { waitFor } from "@/scripts/lib/wait";
import { loadTrace, uniqueName } from "@/tests/support/phoenix";
import { ask } from "@/tests/support/playwright";
import type { ModelRequest, Reply } from "@/tests/support/scripted-model";
import { readAllStored } from "@/tests/support/stored-chats";
import { Injector } from "./injector";
import { Job } from "./job";
import type { JobPlan } from "./plan";
import type { Stage } from "./stage";
import { User } from "./user";
import { TARGETS } from "./writes";

function replyTo({ messages, lastText }: ModelRequest, jobs: Job[]): Promise<Reply> | Reply {
  const asked = messages.findLastIndex(({ role }) => role === "user");
  // Messages with no answer between them arrive as one.
  const job = jobs.findLast(({ message }) => JSON.stringify(messages[asked]).includes(message));
  const results = messages.slice(asked).flatMap(({ role, content }) => (role === "tool" ? String(content) : []));
  return job?.reply(results) ?? { text: `Heard ${/echo-\w+/.exec(lastText)}` };
}

/** Of the chats' records and their messages, among others. */
type Row = { id?: string; phoenix?: string; chatId?: string; message?: ChatMessage };

const readRows = async ({ perch }: Stage): Promise<Row[]> =>
  JSON.parse(await readAllStored(perch.extensionPage)).flat();

async function checkStored(stage: Stage, users: User[]): Promise<void> {
  const rows = await readRows(stage);
  for (const user of users) {
    const { chatId, jobs } = user;
    const texts = rows.flatMap(({ message, ...row }) => (message && row.chatId === chatId ? textOf(message) : []));
    for (const text of jobs.flatMap((job) => (user.hasPassedOver(job) ? [job.message] : [job.message, job.answer]))) {
      assert.equal(texts.filter((stored) => stored === text).length, 1, `"${text}" is not stored exactly once.`);
    }
  }
}

async function checkWrites({ otherProxy }: Stage, user: User, job: Job): Promise<void> {
  const written = job.textsIn(await job.target.read());
  for (const text of written) assert(job.approved.has(text), `"${text}" was written without approval.`);
  const allowed = job.plan.accepts ? (user.hasPassedOver(job) ? [0, 1] : [1]) : [0];
  assert(allowed.includes(written.length), `Phoenix holds ${written.length} writes of ${job.name}.`);
  assert(!otherProxy.requests.some(({ body }) => body.includes(job.name)), `${job.name} reached another Phoenix.`);
}

/** The panel has been open through it all. */
async function checkPanel(stage: Stage): Promise<void> {
  const panel = await stage.perch.panel();
  const word = uniqueName("echo");
  const failAs = (what: string) => async (): Promise<never> =>
    assert.fail(`The panel ${what} ${word}:\n${await panel.locator("body").ariaSnapshot()}`);
  await ask(panel, word);
  const chat = await waitFor("the message to be stored", async () => {
    const rows = await readRows(stage);
    const holder = rows.find((row) => JSON.stringify(row).includes(word));
    return holder && rows.find(({ id }) => id === (holder.chatId ?? holder.id));
  }).catch(failAs("has lost"));
  // A tab that has come back from the other Phoenix takes the panel along only once its page has started.
  if (chat.phoenix === stage.otherUrl) return checkPanel(stage);
  await panel.getByText(`Heard ${word}`).waitFor().catch(failAs("does not answer"));
}

/** Runs chats side by side through their faults, and rejects if one of Perch's promises is broken. */
export async function runStep(stage: Stage, chats: JobPlan[][]): Promise<Injector["struck"]> {
  const { seeder } = stage.secured;
  const injector = new Injector(stage);
  const { spans } = await loadTrace(undefined, seeder);
  const prepare = async (plan: JobPlan): Promise<Job> => {
    const name = uniqueName("job");
    return new Job(name, plan, await TARGETS[plan.write](seeder, name, spans[0]!.context.span_id), injector);
  };
  const users = await Promise.all(
    chats.map(async (plans) => new User(await Promise.all(plans.map(prepare)), stage, injector)),
  );
  const jobs = users.flatMap((user) => user.jobs);
  stage.model.always((request) => replyTo(request, jobs));
  stage.proxy.intercept = (request) => jobs.find(({ name }) => request.body.includes(name))?.intercept(request);

  try {
    const finished = Promise.all(users.map((user) => user.finish())).then(() => injector.betweenOutages());
    await Promise.race([injector.failed, finished]);
    await checkStored(stage, users);
    for (const user of users) for (const job of user.jobs) await checkWrites(stage, user, job);
    await checkPanel(stage);
  } catch (cause) {
    const struck = injector.struck.map(({ job, kind, moment }) => `${job}, ${moment}: ${kind}`).join("\n");
    throw new Error([...users.map((user) => user.describe()), struck, cause].join("\n\n"), { cause });
  }
  return injector.struck;
}
