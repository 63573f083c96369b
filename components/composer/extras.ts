import { create } from "zustand";
import type { PageObject } from "@/page/context";
import type { PendingFile } from "./read-attachment";

/** What goes with a draft's text. It outlasts a switch of chat, but not the view. */
export interface Extras {
  files: PendingFile[];
  mentions: PageObject[];
}

export const NO_EXTRAS: Extras = { files: [], mentions: [] };

const useExtrasByChat = create<Record<string, Extras>>(() => ({}));

export function useExtras(chatId: string): Extras {
  return useExtrasByChat((byChat) => byChat[chatId] ?? NO_EXTRAS);
}

export function changeExtras(chatId: string, change: (extras: Extras) => Partial<Extras>): void {
  useExtrasByChat.setState(({ [chatId]: extras = NO_EXTRAS }) => ({ [chatId]: { ...extras, ...change(extras) } }));
}
