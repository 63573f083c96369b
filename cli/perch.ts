#!/usr/bin/env node
import { Command, InvalidArgumentError, Option } from "commander";
import { DEFAULT_TURN_TOKENS } from "@/chat/limits";
import { DEFAULT_TRACE_PROJECT } from "@/chat/tracing/preferences";
import { toProblem } from "@/lib/problem";
import { description, version } from "@/package.json";
import { DEFAULT_ENDPOINT } from "@/phoenix/endpoint";
import type { CliOptions } from "./options";
import { print, printError } from "./terminal";

/** As other programs answer a wrong call. */
const USAGE_EXIT_CODE = 2;

function parseTokens(text: string): number {
  const tokens = Number(text.replace(/[_,](?=\d{3})/g, ""));
  if (Number.isSafeInteger(tokens) && tokens > 0) return tokens;
  throw new InvalidArgumentError("Give a whole number above 0, such as 500000.");
}

const program = new Command("perch")
  .description(description)
  .version(version)
  .option("-p, --prompt <text>", "run one turn and print its answer")
  .addOption(new Option("--endpoint <url>", "the address of Phoenix").env("PHOENIX_ENDPOINT").default(DEFAULT_ENDPOINT))
  .addOption(new Option("--api-key <key>", "a Phoenix API key").env("PHOENIX_API_KEY"))
  .addOption(new Option("--server <url>", "use a team server's models and chats").env("PERCH_SERVER"))
  .option("--continue", "go on with your latest chat on this Phoenix")
  .option("--page <url>", "take this Phoenix page as the context")
  .option("--provider <name>", "the model's provider (default: the first with a key in the environment)")
  .option("--model <name>", "the model (default: the provider's first)")
  .option("--base-url <url>", "the provider's address, as for --provider openai-compatible")
  .option("--turn-on", "as Phoenix's admin, use Perch although its own assistant is disabled")
  .option("--bypass-edits", "apply reversible changes without asking")
  .option("--enable-web-access", "let the model use its provider's web search")
  .option("--enable-subagents", "let the model hand tasks to sub-agents")
  .option("--skip-model-preflight", "start the chat without a test call to the model")
  .option("--ingest-traces", "record each turn as a trace in Phoenix")
  .option("--export-remote-traces", "send each turn's trace to the collector")
  .option("--attach-user-id", "add your Phoenix login's email to traces")
  .addOption(
    new Option("--trace-project <name>", "the project for traces")
      .env("PERCH_TRACE_PROJECT")
      .default(DEFAULT_TRACE_PROJECT),
  )
  .addOption(
    new Option("--collector <url>", "an OTLP/HTTP collector; its token is PERCH_COLLECTOR_TOKEN").env(
      "PERCH_COLLECTOR",
    ),
  )
  .option("--max-turn-tokens <n>", "end the turn past this many tokens", parseTokens, DEFAULT_TURN_TOKENS)
  .configureHelp({ showGlobalOptions: true })
  .showHelpAfterError("See perch --help.")
  .exitOverride(({ exitCode }) => process.exit(exitCode && USAGE_EXIT_CODE))
  .action(async (options: CliOptions) => {
    // Loaded here so that `perch sh` starts without the model's libraries, and only the chat loads Ink.
    if (options.prompt !== undefined) {
      process.exitCode = await (await import("./one-turn")).runOneTurn(options.prompt, options);
    } else if (process.stdin.isTTY && process.stdout.isTTY) {
      await (await import("./chat/run-chat")).runChat(options);
      // A command that is still waiting for an answer, such as /model's, is not waited for.
      process.exit();
    } else print(program.helpInformation());
  });

program
  .command("sh")
  .description("run a script in Perch's shell, with no model: perch sh 'spans --help'")
  .argument("<script>", "a bash script, in quotes")
  .action(async (script: string) => {
    process.exitCode = await (await import("./one-script")).runOneScript(script, program.opts<CliOptions>());
  });

program
  .command("serve")
  .description("run the team server, which shares provider keys and keeps each user's chats")
  .option("--port <n>", "the port to listen on (default: PERCH_PORT, or 6116)")
  .action(async ({ port }: { port?: string }) => (await import("./serve")).serve(port, program.opts<CliOptions>()));

await program.parseAsync().catch((error: unknown) => {
  printError(`perch: ${toProblem(error).message}\n`);
  process.exitCode = 1;
});
