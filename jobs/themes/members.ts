import { answerOf, isRead } from "@/jobs/scan/findings";
import type { ReadFinding, ScanResults } from "@/jobs/scan/types";

/** The findings to group: those picked, or else each "yes", or else every answer. Overruled ones stay listed. */
export function membersOf({ scan, findings }: ScanResults, picked?: readonly string[]): ReadFinding[] {
  const read = findings.filter(isRead);
  const ids = new Set(picked);
  if (picked) return read.filter(({ id }) => ids.has(id));
  return scan.form.type === "yes-no" ? read.filter(({ answer }) => answer === true) : read;
}

/** What the lines of a pipe pick. A pipe that filtered nothing, or only the noes out, picks the usual findings. */
export function pickedBy(results: ScanResults, pipedIds: readonly string[]): string[] | undefined {
  const piped = new Set(pipedIds);
  const usual = membersOf(results);
  const usualPiped = usual.filter(({ id }) => piped.has(id));
  if (usual.every((finding) => piped.has(finding.id) || answerOf(finding) !== finding.answer)) {
    const isAll = membersOf(results, pipedIds).length === results.findings.filter(isRead).length;
    if (usualPiped.length > 0 || isAll) return undefined;
  }
  const hasYes = usualPiped.some((finding) => answerOf(finding) === finding.answer);
  return (hasYes ? usualPiped : membersOf(results, pipedIds)).map(({ id }) => id);
}

/** What was read and got, from the model or a user, an answer that none of the grouped findings has. */
export function passingOf({ findings }: ScanResults, members: readonly ReadFinding[]): ReadFinding[] {
  const failing = new Set(members.map(({ answer }) => answer));
  return findings.filter(isRead).filter((finding) => !failing.has(answerOf(finding)));
}
