import type { ReactNode } from "react";

export function ShowCard(_props: { chatId: string; phoenix: string; details: unknown }): ReactNode {
  return null;
}
