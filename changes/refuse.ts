import { PerchError } from "@/lib/problem";

/** Ends a preview or an undo, with the cause and the next step. */
export function refuse(message: string): never {
  throw new PerchError("invalid", message);
}
