/** The little of React's fiber that Perch reads. Fibers are visible only from the page's own world. */
interface Fiber {
  tag: number;
  child: Fiber | null;
  sibling: Fiber | null;
  memoizedProps: Record<string, unknown> | null;
}

const CONTEXT_PROVIDER = 10;

/** What the page's components hold right now, outermost first. */
export interface Mounted {
  contexts: unknown[];
  tables: unknown[];
}

/** A walk takes about 2 ms, so nothing is kept between calls. */
export function readMounted(): Mounted {
  const root = document.getElementById("root") ?? {};
  const [, container] = Object.entries(root).find(([key]) => key.startsWith("__reactContainer$")) ?? [];
  const pending = [(container as { stateNode?: { current?: Fiber } } | undefined)?.stateNode?.current];
  const contexts: unknown[] = [];
  const tables = new Set<unknown>();
  for (let fiber = pending.pop(); fiber; fiber = pending.pop()) {
    if (fiber.tag === CONTEXT_PROVIDER) contexts.push(fiber.memoizedProps?.value);
    else tables.add(fiber.memoizedProps?.table);
    if (fiber.sibling) pending.push(fiber.sibling);
    if (fiber.child) pending.push(fiber.child);
  }
  return { contexts, tables: [...tables] };
}
