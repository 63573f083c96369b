import { PerchError } from "@/lib/problem";
import { effective, type Rules } from "@/lib/rules";
import { readUrl } from "@/lib/typed-values";

export const DEFAULT_TRACE_PROJECT = "assistant_agent";
const MAX_PROJECT_LENGTH = 200;
const TRACES_PATH = "/v1/traces";

export interface Collector {
  /** Takes OTLP over HTTP. */
  url: string;
  token?: string;
}

export interface TracingPreferences {
  /** Traces go to the chat's own Phoenix. */
  record: boolean;
  /** Traces go here too, whether or not they are recorded. */
  exportTo?: Collector;
  project: string;
  attachEmail: boolean;
  /** The backend is not Perch's, so its system prompt is unknown. */
  foreignBackend?: boolean;
}

/** To forbid recording forbids it anywhere. */
export function allowedTracing(wanted: TracingPreferences | undefined, rules: Rules): TracingPreferences | undefined {
  if (!wanted || !effective(rules, "recording", true).value) return undefined;
  return effective(rules, "export", true).value ? wanted : { ...wanted, exportTo: undefined };
}

/** The name becomes a segment of a URL's path. */
export function readProjectName(typed: string, label: string): string {
  const name = typed.trim();
  if (/[^.]/.test(name) && !/[/?#\p{Cc}]/u.test(name) && name.length <= MAX_PROJECT_LENGTH) return name;
  throw new PerchError(
    "invalid",
    `${label} must be a name of up to ${MAX_PROJECT_LENGTH} characters, without /, ? or #.`,
  );
}

/** From a collector's address, with or without the path for traces. */
export function readCollectorUrl(typed: string, label: string): string {
  const url = new URL(readUrl(typed, label));
  const path = url.pathname.replace(/\/+$/, "");
  url.pathname = path.endsWith(TRACES_PATH) ? path : path.replace(/\/v1$/, "") + TRACES_PATH;
  return url.href;
}
