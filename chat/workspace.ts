import { WORKSPACE_DIRECTORY } from "@/shell/types";
import type { FileVersion } from "./store";
import type { WorkspaceFile } from "./types";

/** The files as they stand after all of `versions`. */
export function currentFiles(versions: readonly FileVersion[]): Map<string, Uint8Array> {
  const files = new Map<string, Uint8Array>();
  for (const { path, content } of versions) {
    if (content) files.set(path, content);
    else files.delete(path);
  }
  return files;
}

export function listFiles(files: ReadonlyMap<string, Uint8Array>): WorkspaceFile[] {
  return [...files]
    .map(([path, content]) => ({ path, size: content.length }))
    .sort((a, b) => a.path.localeCompare(b.path));
}

/** A path in a workspace folder that is free, and needs no quoting in the shell. */
export function freePath(files: ReadonlyMap<string, unknown>, directory: string, fileName: string): string {
  const safeName = fileName.replace(/[^\p{L}\p{N}._-]+/gu, "_").replace(/^[.-]+/, "") || "file";
  const dot = safeName.includes(".") ? safeName.lastIndexOf(".") : safeName.length;
  for (let copy = 1; ; copy += 1) {
    const suffix = copy === 1 ? "" : `-${copy}`;
    const path = `${WORKSPACE_DIRECTORY}/${directory}/${safeName.slice(0, dot)}${suffix}${safeName.slice(dot)}`;
    if (!files.has(path)) return path;
  }
}
