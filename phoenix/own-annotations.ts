/** The identifier of Perch's annotations and notes. Phoenix keeps one annotation per target, name and identifier. */
export const PERCH_IDENTIFIER = "perch";

/** Select `name annotatorKind identifier` to tell annotations apart. */
export interface Authored {
  name?: string;
  annotatorKind: string;
  identifier: string;
}

/** Where one target can have several, as with notes, a suffix follows: `perch:…`. */
export function isPerchs({ identifier }: Pick<Authored, "identifier">): boolean {
  return identifier.split(":")[0] === PERCH_IDENTIFIER;
}

/** Phoenix 20.3 marks every note HUMAN, whoever wrote it. Any other of Perch's is HUMAN only once a person has edited it. */
export function isPersons(annotation: Authored): boolean {
  return annotation.annotatorKind === "HUMAN" && !(isPerchs(annotation) && annotation.name === "note");
}
