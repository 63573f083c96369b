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

/** Outermost first. A walk takes about 2 ms, so nothing is kept between calls. */
export function listFibers(): Fiber[] {
  const root = document.getElementById("root") ?? {};
  const [, container] = Object.entries(root).find(([key]) => key.startsWith("__reactContainer$")) ?? [];
  const pending = [(container as { stateNode?: { current?: Fiber } } | undefined)?.stateNode?.current];
  const fibers: Fiber[] = [];
  for (let fiber = pending.pop(); fiber; fiber = pending.pop()) {
    fibers.push(fiber);
    if (fiber.sibling) pending.push(fiber.sibling);
    if (fiber.child) pending.push(fiber.child);
  }
  return fibers;
}

export function readMounted(): Mounted {
  const contexts: unknown[] = [];
  const tables = new Set<unknown>();
  for (const { tag, memoizedProps } of listFibers()) {
    if (tag === CONTEXT_PROVIDER) contexts.push(memoizedProps?.value);
    else tables.add(memoizedProps?.table);
  }
  return { contexts, tables: [...tables] };
}
