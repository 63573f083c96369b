import { type FileContent, InMemoryFs } from "just-bash/browser";
import { MAX_FILESYSTEM_BYTES } from "./limits";
import { SKILLS_DIRECTORY, WORKSPACE_DIRECTORY } from "./types";

export const PHOENIX_DIRECTORY = "/phoenix";

const READ_ONLY_DIRECTORIES = [PHOENIX_DIRECTORY, SKILLS_DIRECTORY];

/** The methods that change something, with the positions of the paths that they change. */
const WRITES = {
  writeFile: [0],
  appendFile: [0],
  createExclusive: [0],
  mkdir: [0],
  rm: [0],
  chmod: [0],
  utimes: [0],
  cp: [1],
  symlink: [1],
  link: [1],
  mv: [0, 1],
} as const;

type Encoding = Parameters<InMemoryFs["appendFile"]>[2];

export function isWithin(directory: string, path: string): boolean {
  return path === directory || path.startsWith(`${directory}/`);
}

/** The shell's files. Its host fills the read-only folders by `writeFileSync` and `remove`, which scripts cannot reach. */
export class ShellFilesystem extends InMemoryFs {
  /** Contents that end where the free part of their buffer begins. */
  private readonly growable = new WeakSet<Uint8Array>();
  private readonly encoder = new InMemoryFs();

  constructor() {
    super({}, { maxTotalBytes: MAX_FILESYSTEM_BYTES });
    for (const directory of [WORKSPACE_DIRECTORY, "/tmp", ...READ_ONLY_DIRECTORIES]) {
      this.mkdirSync(directory, { recursive: true });
    }
    for (const [name, positions] of Object.entries(WRITES)) {
      const write = this[name as keyof typeof WRITES].bind(this) as (...args: unknown[]) => Promise<void>;
      const checkedWrite = async (...args: unknown[]): Promise<void> => {
        for (const position of positions) this.checkWritable(args[position] as string);
        return write(...args);
      };
      Object.assign(this, { [name]: checkedWrite });
    }
  }

  remove(path: string): Promise<void> {
    return super.rm(path, { force: true });
  }

  /** Doubles the buffer as it fills: copying the file for each `>>` would make a loop quadratic. */
  override async appendFile(path: string, content: FileContent, encoding?: Encoding): Promise<void> {
    const stat = await this.lstat(path).catch(() => undefined);
    if (!stat?.isFile || path === "/dev/null") return super.appendFile(path, content, encoding);
    this.encoder.writeFileSync("/tail", content, encoding);
    const tail = await this.encoder.readFileBuffer("/tail");
    if (tail.length === 0) return;
    const head = await this.readFileBuffer(path);
    const size = head.length + tail.length;
    const fits = this.growable.delete(head) && size <= head.buffer.byteLength;
    const whole = new Uint8Array(fits ? head.buffer : new ArrayBuffer(size * 2), 0, size);
    if (!fits) whole.set(head);
    whole.set(tail, head.length);
    this.writeFileSync(path, whole, undefined, { mode: stat.mode });
    this.growable.add(whole);
  }

  private checkWritable(path: string): void {
    const absolute = this.resolvePath("/", path);
    if (READ_ONLY_DIRECTORIES.some((directory) => isWithin(directory, absolute))) {
      throw new Error(`Read-only file system. Write to ${WORKSPACE_DIRECTORY} or /tmp.`);
    }
  }
}
