import { PerchError } from "@/lib/problem";

/** Turns down what was asked for, with the cause and the next step. */
export function refuse(message: string): never {
  throw new PerchError("invalid", message);
}
