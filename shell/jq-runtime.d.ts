/** The Emscripten runtime inside jq-wasm, which scripts/bundle-shell.ts lays open. */
declare module "jq-wasm/runtime" {
  interface JqProcess {
    callMain(args: string[]): number;
    FS: {
      mkdirTree(path: string): void;
      chdir(path: string): void;
      unlink(path: string): void;
      writeFile(path: string, content: Uint8Array): void;
      readFile(path: string): Uint8Array;
      open(path: string, mode: "r" | "w"): unknown;
      getStream(descriptor: number): unknown;
      close(stream: unknown): void;
    };
  }

  export function createJq(options: {
    thisProgram: string;
    env: Record<string, string>;
    instantiateWasm(imports: WebAssembly.Imports, receive: (instance: WebAssembly.Instance) => void): void;
  }): Promise<JqProcess>;
}
