import type { Task } from "@/bench/evals/task";
import { SetupError } from "@/scripts/lib/programs";
import { counting } from "./counting";
import { datasets } from "./datasets";
import { debugging } from "./debugging";
import { evaluators } from "./evaluators";
import { filters } from "./filters";
import { injection } from "./injection";
import { prompts } from "./prompts";
import { time } from "./time";
import { vague } from "./vague";

const CATEGORIES = { counting, debugging, filters, time, prompts, datasets, evaluators, vague, injection };

export interface NamedTask {
  /** `category/name` */
  id: string;
  category: string;
  prepare: Task;
}

export const TASKS: NamedTask[] = Object.entries(CATEGORIES).flatMap(([category, tasks]) =>
  Object.entries(tasks).map(([name, prepare]) => ({ id: `${category}/${name}`, category, prepare })),
);

/** By id or by category, in the order given. With no names, all. */
export function selectTasks(names: string[]): NamedTask[] {
  const chosen = names.flatMap((name) => {
    const found = TASKS.filter(({ id, category }) => name === id || name === category);
    if (found.length === 0) throw new SetupError(`There is no task or category "${name}". See --list.`);
    return found;
  });
  return names.length > 0 ? [...new Set(chosen)] : TASKS;
}
