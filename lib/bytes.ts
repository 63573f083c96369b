export const MEGABYTE = 1024 * 1024;

/** A limit, as a message names it. */
export function megabytes(bytes: number): string {
  return `${bytes / MEGABYTE} MB`;
}
