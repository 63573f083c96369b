const NAME = "policy";
// A channel does not hear itself, and the context that announces a change must hear of it too.
const incoming = new BroadcastChannel(NAME);
const outgoing = new BroadcastChannel(NAME);

/** Tells every part of the extension that a policy, or a Phoenix's switch for its assistant, has changed. */
export function announcePolicyChange(): void {
  outgoing.postMessage(null);
}

export function onPolicyChange(listener: () => void): () => void {
  incoming.addEventListener("message", listener);
  return () => incoming.removeEventListener("message", listener);
}
