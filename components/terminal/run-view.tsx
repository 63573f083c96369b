import clsx from "clsx";
import { memo, type ReactElement } from "react";
import { download } from "@/components/ui/download";
import { formatCount } from "@/lib/words";
import type { Run } from "./terminal-state";

/** Laying out more would freeze the panel. */
const SHOWN_CHARACTERS = 30_000;
const SHOWN_LINES = 1000;

function Stream({ name, text }: { name: "stdout" | "stderr"; text: string }): ReactElement | null {
  if (!text) return null;
  const shown = text.slice(0, SHOWN_CHARACTERS).split("\n", SHOWN_LINES).join("\n");
  const hidden = text.trimEnd().length - shown.length;
  // JSON fills its lines. Sentences keep their words whole.
  const wrap = /^[[{]/.test(shown) ? "break-all" : "wrap-anywhere";
  return (
    <>
      <pre className={clsx("whitespace-pre-wrap", wrap, name === "stderr" && "text-danger")}>{shown}</pre>
      {hidden > 0 && (
        <p className="font-sans text-muted">
          {formatCount(hidden)} more characters.{" "}
          <button
            type="button"
            className="cursor-pointer text-accent underline"
            onClick={() => download(`${name}.txt`, text)}
          >
            Download all
          </button>
        </p>
      )}
    </>
  );
}

export const RunView = memo(
  ({ run: { script, output } }: { run: Run }): ReactElement => (
    <div className="flex flex-col gap-0.5">
      <p className="flex gap-2">
        <span aria-hidden className="select-none text-accent">
          $
        </span>
        <span className="wrap-anywhere min-w-0 whitespace-pre-wrap font-semibold">{script}</span>
      </p>
      {output && (
        <>
          <Stream name="stdout" text={output.stdout} />
          <Stream name="stderr" text={output.stderr} />
          {output.exitCode !== 0 && <p className="text-muted">exit code {output.exitCode}</p>}
        </>
      )}
    </div>
  ),
);
