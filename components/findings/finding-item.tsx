import clsx from "clsx";
import { ThumbsDown, ThumbsUp } from "lucide-react";
import type { ReactElement } from "react";
import { IconButton } from "@/components/ui/button";
import { Menu, MenuItem } from "@/components/ui/menu";
import { PhoenixLink } from "@/components/ui/phoenix-link";
import { reportError } from "@/components/ui/toast";
import { evidenceOf, isOverruled } from "@/jobs/scan/findings";
import type { Answer, AnswerForm, ReadFinding, Scan } from "@/jobs/scan/types";
import { subjectPath } from "@/jobs/themes/summary";
import { clip, showControlCharacters } from "@/lib/text";
import { count } from "@/lib/words";
import { correctFinding } from "./use-summary";

const ID_LENGTH = 9;
const WHEN = new Intl.DateTimeFormat(undefined, { month: "short", day: "numeric", hour: "numeric", minute: "2-digit" });

interface FindingProps {
  scan: Scan;
  finding: ReadFinding;
}

function answersOf(form: AnswerForm): Answer[] {
  if (form.type === "label") return form.labels;
  return { "yes-no": [true, false], score: [0, 0.5, 1], text: ["none"] }[form.type];
}

/** A thumb that is pressed again takes the correction back. Where more than one answer could be right, down asks which. */
function Thumbs({ scan, finding }: FindingProps): ReactElement {
  const correct = (answer: Answer | null): void => void correctFinding(scan, finding.id, answer).catch(reportError);
  const isWrong = isOverruled(finding);
  const isRight = !!finding.correction && !isWrong;
  const others = answersOf(scan.form).filter((answer) => answer !== finding.answer);
  const down = { icon: ThumbsDown, label: "This finding is wrong", "aria-pressed": isWrong };
  return (
    <span className="-my-1 -mr-1.5 ml-auto flex">
      <IconButton
        icon={ThumbsUp}
        label="This finding is right"
        aria-pressed={isRight}
        onClick={() => correct(isRight ? null : finding.answer)}
      />
      {isWrong || others.length < 2 ? (
        <IconButton {...down} onClick={() => correct(isWrong ? null : (others[0] ?? null))} />
      ) : (
        <Menu trigger={<IconButton {...down} />}>
          {others.map((answer) => (
            <MenuItem key={String(answer)} onSelect={() => correct(answer)}>
              It should be {String(answer)}
            </MenuItem>
          ))}
        </Menu>
      )}
    </span>
  );
}

export function FindingItem({ scan, finding }: FindingProps): ReactElement {
  const { id, answer, reason, quotes, startTime } = finding;
  const falseQuotes = quotes.filter(({ verified }) => !verified).length;
  return (
    <li className="flex flex-col gap-1.5 px-2.5 py-2">
      <div className="flex items-center gap-2 whitespace-nowrap text-muted text-xs">
        <PhoenixLink phoenix={scan.phoenix} href={subjectPath(finding) ?? ""} className="font-mono">
          {clip(id, ID_LENGTH)}
        </PhoenixLink>
        <span className="truncate">{startTime && WHEN.format(new Date(startTime))}</span>
        <Thumbs scan={scan} finding={finding} />
      </div>
      <p className={clsx("wrap-anywhere", isOverruled(finding) && "text-muted line-through")}>
        {scan.form.type !== "yes-no" && (
          <strong className="font-medium">{showControlCharacters(String(answer))}: </strong>
        )}
        {showControlCharacters(reason)}
      </p>
      {evidenceOf(finding).map(({ spanId, text }, index) => (
        <blockquote key={index} className="border-accent/60 border-l-2 pl-2">
          <PhoenixLink
            phoenix={scan.phoenix}
            href={`/redirects/spans/${encodeURIComponent(spanId)}`}
            quote={text}
            className="wrap-anywhere line-clamp-4 text-muted! no-underline! hover:text-accent!"
          >
            {showControlCharacters(text)}
          </PhoenixLink>
        </blockquote>
      ))}
      {falseQuotes > 0 && <p className="text-warning text-xs">{count(falseQuotes, "unverified quote")} left out</p>}
    </li>
  );
}
