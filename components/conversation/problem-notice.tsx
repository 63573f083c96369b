import { CircleAlert, CirclePause } from "lucide-react";
import type { ReactElement } from "react";
import type { ChatRecord } from "@/chat/types";
import { Button } from "@/components/ui/button";
import { openSettings } from "@/components/ui/open-settings";
import { reportError } from "@/components/ui/toast";
import { engine } from "@/extension/hub/view-link";
import type { Problem, ProblemKind } from "@/lib/problem";

interface Remedy {
  label: string;
  run(phoenix: string): void;
}

const SETTINGS: Remedy = { label: "Open settings", run: openSettings };
// A full load, so that a signed-out user reaches the sign-in page.
const PHOENIX: Remedy = { label: "Open Phoenix", run: (phoenix) => window.open(`${phoenix}/`, "_blank", "noreferrer") };

/** What has to be done before a retry can succeed. */
export const REMEDIES: Partial<Record<ProblemKind, Remedy>> = {
  "model-setup": SETTINGS,
  "phoenix-signed-out": PHOENIX,
  "phoenix-needs-tab": PHOENIX,
};

/** Why the last turn ended early, with the next step. */
export function ProblemNotice({ record, problem }: { record: ChatRecord; problem: Problem }): ReactElement {
  const remedy = REMEDIES[problem.kind];
  return (
    <div role="alert" className="flex gap-2 rounded-xl border border-line bg-surface p-3">
      {problem.kind === "interrupted" || problem.kind === "conflict" ? (
        <CirclePause size={15} aria-hidden className="mt-0.5 shrink-0 text-muted" />
      ) : (
        <CircleAlert size={15} aria-hidden className="mt-0.5 shrink-0 text-danger" />
      )}
      <div className="flex min-w-0 flex-1 flex-col gap-2">
        <p className="wrap-anywhere max-h-40 overflow-y-auto whitespace-pre-wrap">{problem.message}</p>
        <div className="flex gap-2 empty:hidden">
          {remedy && (
            <Button variant="primary" onClick={() => remedy.run(record.phoenix)}>
              {remedy.label}
            </Button>
          )}
          {problem.kind !== "conflict" && (
            <Button
              variant={remedy ? "secondary" : "primary"}
              onClick={() => engine.retry(record.id).catch(reportError)}
            >
              Retry
            </Button>
          )}
        </div>
      </div>
    </div>
  );
}
