const PLACEHOLDER = "[key]";
/** A stand-in such as "x" is no secret, and replacing it would garble the text. */
const SHORTEST_SECRET = 6;

const KEY_SHAPES = [
  /sk-[\w-]{20,}/,
  /(?:AKIA|ASIA)[A-Z\d]{16}\b/,
  /AIza[\w-]{35}/,
  /gh[opsur]_\w{30,}/,
  // A JSON Web Token, as a Phoenix API key is.
  /eyJ[\w-]{10,}\.[\w-]{10,}\.[\w-]{10,}/,
  /(?<=Bearer )[\w.~+/-]{20,}=*/,
];
/** At the start of a word, which in JSON may follow an escaped line end. */
const ANY_KEY = new RegExp(`(?<=^|[^\\w-]|\\\\[nrt])(?:${KEY_SHAPES.map(({ source }) => source).join("|")})`, "g");

export function hideSecrets(text: string, secrets: readonly (string | undefined)[]): string {
  return secrets
    .map((secret = "") => secret.trim())
    .filter(({ length }) => length >= SHORTEST_SECRET)
    .sort((a, b) => b.length - a.length)
    .reduce((safe, secret) => safe.replaceAll(secret, PLACEHOLDER), text);
}

/** For keys that Perch does not hold, such as one pasted into a message or logged in a trace. */
export function hideKeyShapes(text: string): string {
  return text.replace(ANY_KEY, PLACEHOLDER);
}
