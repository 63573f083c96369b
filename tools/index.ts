import { askUser } from "./ask-user";
import { bash } from "./bash";
import { delegate } from "./delegate";
import { loadSkill } from "./load-skill";
import { page } from "./page";
import { show } from "./show";
import type { ClientTool } from "./tool";
import { wait } from "./wait";

/** The tools that the chat engine runs, by the name that the model calls. */
export const clientTools: Readonly<Record<string, ClientTool>> = {
  bash,
  page,
  show,
  ask_user: askUser,
  load_skill: loadSkill,
  delegate,
  wait,
};
