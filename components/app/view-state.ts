import { create } from "zustand";
import { reportError } from "@/components/ui/toast";
import { engine } from "@/extension/hub/view-link";
import type { ActivePage } from "@/extension/sites/active-page";
import { type Problem, toProblem } from "@/lib/problem";
import { MirroredChat } from "./mirrored-chat";

export type Tab = "chat" | "terminal" | "history";

interface ViewState {
  page?: ActivePage;
  /** The Phoenix in front or, on any other tab, the last one that was. */
  phoenix?: string;
  chat?: MirroredChat;
  /** Another chat is on its way. Until it has arrived, `chat` keeps the frame from flickering. */
  switching: boolean;
  /** Why there is no chat. */
  problem?: Problem;
  tab: Tab;
  /** Counts the requests to put the cursor in the input. */
  focusRequests: number;
}

export const useView = create<ViewState>(() => ({ switching: false, tab: "chat", focusRequests: 0 }));

/** Only the latest request for a chat is shown, however their answers are ordered. */
let latestRequest = 0;
let wanted: MirroredChat | undefined;
let inSight = true;
let stopFollowing: (() => void) | undefined;

/** The engine takes a chat that is followed as seen, so a hidden view follows none. */
export function followWhileInSight(): void {
  stopFollowing?.();
  stopFollowing = inSight && !document.hidden ? wanted?.follow(showCurrentChat) : undefined;
}

export function setInSight(value: boolean): void {
  if (inSight === value) return;
  inSight = value;
  followWhileInSight();
}

function showWanted(): void {
  const switching = wanted !== undefined && !wanted.facts.getState().record;
  useView.setState(switching ? { switching } : { switching, chat: wanted, problem: undefined });
}

function mirror(id: string | undefined): void {
  if (wanted?.id !== id) {
    wanted = id ? new MirroredChat({ id }) : undefined;
    wanted?.facts.subscribe(({ record }, before) => record && !before.record && showWanted());
    followWhileInSight();
  }
  showWanted();
}

export function showPage(page: ActivePage): void {
  const previous = useView.getState().phoenix;
  const phoenix = page.state === "phoenix" ? page.context.baseUrl : previous;
  useView.setState({ page, phoenix });
  if (phoenix === previous) return;
  mirror(undefined);
  void showCurrentChat();
}

export async function showCurrentChat(): Promise<void> {
  const { phoenix } = useView.getState();
  if (!phoenix) return;
  const request = ++latestRequest;
  try {
    const chatId = await engine.currentChat(phoenix);
    if (request === latestRequest) mirror(chatId);
  } catch (error) {
    if (request !== latestRequest) return;
    mirror(undefined);
    useView.setState({ problem: toProblem(error) });
  }
}

/** Goes to a chat of the Phoenix in view, unless the user has moved on by the time its id is known. */
export async function openChat(pendingId: string | Promise<string>): Promise<void> {
  const request = ++latestRequest;
  useView.setState({ switching: true });
  try {
    const chatId = await pendingId;
    if (request !== latestRequest) return;
    mirror(chatId);
    focusInput();
  } catch (error) {
    showWanted();
    reportError(error);
  }
}

export function showTab(tab: Tab): void {
  useView.setState({ tab });
}

export function focusInput(): void {
  useView.setState(({ focusRequests }) => ({ tab: "chat", focusRequests: focusRequests + 1 }));
}
