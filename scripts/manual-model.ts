import path from "node:path";
import { program } from "commander";
import { CACHE, main, SetupError } from "./lib/programs";
import { Mailbox } from "./manual/mailbox";
import { REPLY_FORMAT } from "./manual/reply";
import { serveManualModel } from "./manual/server";

const { port, folder } = program
  .name("npm run manual-model --")
  .description("An OpenAI-compatible model that you play yourself, through files.")
  .option("--port <number>", "port on 127.0.0.1, or 0 for any", "8787")
  .option("--folder <path>", "where requests and replies go", path.join(CACHE, "manual-model"))
  .parse()
  .opts<{ port: string; folder: string }>();

await main(async (cleanup) => {
  // npm runs scripts in the project's folder, wherever the user is.
  const mailbox = new Mailbox(path.resolve(process.env.INIT_CWD ?? "", folder), console.log);
  const server = await serveManualModel(mailbox, Number(port)).catch((error: NodeJS.ErrnoException) => {
    throw new SetupError(`Cannot listen on port ${port} (${error.code}). Choose another with --port.`);
  });
  cleanup.defer(server.close);
  console.log(`Provider: OpenAI-compatible. Base URL: ${server.url}/v1. Model: manual. A reply file reads:\n`);
  console.log(`${REPLY_FORMAT}\n`);
  await new Promise(() => {});
});
