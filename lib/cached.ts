/** Keeps what `read` gave until `onStale` calls back. A failure is not kept. */
export function cached<Value>(read: () => Promise<Value>, onStale: (forget: () => void) => void): () => Promise<Value> {
  let known: Promise<Value> | undefined;
  const forget = (): void => {
    known = undefined;
  };
  onStale(forget);
  return () => {
    if (!known) {
      known = read();
      known.catch(forget);
    }
    return known;
  };
}
