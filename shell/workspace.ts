import { sumBy } from "es-toolkit";
import { megabytes } from "@/lib/bytes";
import { applyEdits, diffFiles } from "./file-edits";
import { isWithin, type ShellFilesystem } from "./filesystem";
import { MAX_WORKSPACE_BYTES } from "./limits";
import { type FileEdits, type Files, WORKSPACE_DIRECTORY } from "./types";

const EXECUTABLE = 0o755;

function isScript(content: Uint8Array): boolean {
  return String.fromCharCode(...content.subarray(0, 2)) === "#!";
}

/** The Worker's side of the workspace: takes the host's updates in, and finds what a script has changed. */
export class Workspace {
  /** The workspace as the host knows it. */
  private known: Files = new Map();

  constructor(private readonly fs: ShellFilesystem) {}

  async update(updates: FileEdits): Promise<void> {
    this.fs.mkdirSync(WORKSPACE_DIRECTORY, { recursive: true });
    for (const [path, content] of updates) await this.put(path, content);
    const own = [...updates].filter(([path]) => isWithin(WORKSPACE_DIRECTORY, path));
    this.known = applyEdits(this.known, new Map(own));
  }

  /** Files that take the workspace past its limit go to /tmp instead, largest first; `refusals` says so. */
  async collect(): Promise<{ edits: FileEdits; refusals: string[] }> {
    const files = await this.read();
    const refusals: string[] = [];
    const growth = ([path, content]: [string, Uint8Array]): number =>
      content.length - (this.known.get(path)?.length ?? 0);
    let size = sumBy([...files.values()], (content) => content.length);
    for (const file of [...files].filter((file) => growth(file) > 0).sort((a, b) => growth(b) - growth(a))) {
      if (size <= MAX_WORKSPACE_BYTES) break;
      const [path, content] = file;
      const earlier = this.known.get(path);
      const refuge = path.replace(WORKSPACE_DIRECTORY, "/tmp");
      size -= growth(file);
      await this.put(path, earlier ?? null);
      await this.put(refuge, content);
      if (earlier) files.set(path, earlier);
      else files.delete(path);
      refusals.push(
        `bash: the workspace holds at most ${megabytes(MAX_WORKSPACE_BYTES)}, so the new ${path} is in ${refuge}, which is not saved. Delete files to make room.`,
      );
    }
    const edits = diffFiles(this.known, files);
    this.known = files;
    // A message carries a view's whole buffer, spare room included.
    const compact = (content: Uint8Array | null): Uint8Array | null =>
      content && content.length < content.buffer.byteLength ? content.slice() : content;
    return { edits: new Map([...edits].map(([path, content]) => [path, compact(content)])), refusals };
  }

  private async put(path: string, content: Uint8Array | null): Promise<void> {
    if (!content) return this.fs.remove(path);
    this.fs.writeFileSync(path, content, undefined, isScript(content) ? { mode: EXECUTABLE } : undefined);
  }

  /** A link to a file is saved as a copy of it. */
  private async read(): Promise<Map<string, Uint8Array>> {
    const files = new Map<string, Uint8Array>();
    for (const path of this.fs.getAllPaths().filter((path) => isWithin(WORKSPACE_DIRECTORY, path))) {
      const content = await this.fs.readFileBuffer(path).catch(() => undefined);
      if (content) files.set(path, content);
    }
    return files;
  }
}
