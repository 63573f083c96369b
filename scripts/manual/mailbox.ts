import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { delay } from "es-toolkit";
import { isFinished, parseReply, type Reply } from "./reply";
import { type ChatRequest, renderRequest, sectionsOf } from "./request";

const POLL_MS = 100;
const REMEMBERED_REQUESTS = 50;

function writeWhole(file: string, content: string): void {
  const draft = path.join(path.dirname(file), ".draft");
  writeFileSync(draft, content);
  renameSync(draft, file);
}

/** The folder through which requests go out and replies come back. */
export class Mailbox {
  private lastNumber: number;
  private readonly earlier = new Map<string, string[]>();

  constructor(
    private readonly folder: string,
    private readonly log: (line: string) => void,
  ) {
    mkdirSync(folder, { recursive: true });
    // Numbering goes on from an earlier run, whose replies must not answer new requests.
    const numbers = readdirSync(folder).map((file) => Number(/^(\d+)\.request\./.exec(file)?.[1] ?? 0));
    this.lastNumber = Math.max(0, ...numbers);
  }

  /** Resolves with the reply, or with nothing once the client has hung up. */
  async exchange(raw: string, request: ChatRequest, hungUp: () => boolean): Promise<Reply | undefined> {
    const number = String(++this.lastNumber).padStart(3, "0");
    const file = (suffix: string): string => path.join(this.folder, `${number}.${suffix}`);
    const sections = sectionsOf(request);
    writeWhole(file("request.json"), raw);
    writeWhole(file("request.txt"), renderRequest(sections, this.earlier));
    this.remember(number, sections);
    this.log(`${number}: read ${file("request.txt")}, then write ${file("reply.txt")}`);

    const complain = (problem: string): void => {
      writeWhole(file("error.txt"), `${problem}\n`);
      this.log(`${number}: ${problem}`);
    };
    const toolNames = request.tools.map((tool) => tool.function.name);
    let seen = "";
    for (; !hungUp(); await delay(POLL_MS)) {
      const content = existsSync(file("reply.txt")) ? readFileSync(file("reply.txt"), "utf8") : "";
      if (content === seen) continue;
      seen = content;
      if (!isFinished(content)) {
        complain("Waiting for the reply's last line, which must be @end.");
        continue;
      }
      try {
        const reply = parseReply(content, toolNames);
        rmSync(file("error.txt"), { force: true });
        this.log(`${number}: sent`);
        return reply;
      } catch (error) {
        complain(`${(error as Error).message}\nNothing was sent. Write the reply again.`);
      }
    }
    complain("The client hung up, so this request needs no reply.");
    return undefined;
  }

  private remember(number: string, sections: string[]): void {
    this.earlier.set(number, sections);
    const [oldest = ""] = this.earlier.keys();
    if (this.earlier.size > REMEMBERED_REQUESTS) this.earlier.delete(oldest);
  }
}
