import type { FileEdits, Files } from "./types";

export function diffFiles(before: Files, after: Files): FileEdits {
  const edits = new Map<string, Uint8Array | null>();
  for (const path of before.keys()) if (!after.has(path)) edits.set(path, null);
  for (const [path, content] of after) if (before.get(path) !== content) edits.set(path, content);
  return edits;
}

export function applyEdits(files: Files, edits: FileEdits): Files {
  const result = new Map(files);
  for (const [path, content] of edits) {
    if (content) result.set(path, content);
    else result.delete(path);
  }
  return result;
}
