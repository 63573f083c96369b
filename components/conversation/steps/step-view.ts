import type { DeepPartial } from "ai";
import type { LucideIcon } from "lucide-react";
import type { ComponentType } from "react";
import type { StepState } from "@/chat/steps";

/** One tool call, as its view gets it. */
export interface Step<Input, Details> {
  /** Unique in the chat, to name folds by. */
  id: string;
  /** Partial while the model is still writing it. */
  input: DeepPartial<Input>;
  output: unknown;
  details: Details | undefined;
  state: StepState;
}

/** How a tool's calls read in the conversation. */
export interface StepView<Input = unknown, Details = unknown> {
  icon: LucideIcon;
  /** What the line expands to. Left out: the input and the result. */
  Body?: ComponentType<Step<Input, Details>>;
  /** Always in sight, under the line. */
  Card?: ComponentType<Step<Input, Details>>;
}
