import { Static, Text } from "ink";
import { type ReactElement, useEffect, useReducer } from "react";
import { activityLines, SPINNER_FRAME_MS, statusLines, workOf } from "./status";
import type { TerminalChat } from "./terminal-chat";

/**
 * All under the transcript. Ink wipes the terminal's history to draw a frame as tall as the screen, so none is.
 * It has no border, which a terminal that is made narrower would wrap and Ink then leave behind.
 */
function frameLines(chat: TerminalChat): string[] {
  const { session, output, prompt, composer } = chat;
  const width = output.width();
  const placeholder = session.isBusy ? "Queue another message" : "Ask about your traces, or type /";
  const activity = activityLines(chat, width);
  const lines = [
    ...(session.live.length > 0 ? ["", ...session.live] : []),
    "",
    ...(activity.length > 0 ? [...activity, ""] : []),
    ...(prompt?.lines(width) ?? composer.lines(width, placeholder)),
    "",
    ...statusLines(chat, width),
  ];
  return lines.slice(-Math.max(1, (process.stdout.rows || 24) - 2));
}

export function Screen({ chat, hasLeft }: { chat: TerminalChat; hasLeft: boolean }): ReactElement {
  const [, tick] = useReducer((frames: number) => frames + 1, 0);
  const isSpinning = !hasLeft && workOf(chat) !== undefined;
  useEffect(() => {
    const timer = isSpinning ? setInterval(tick, SPINNER_FRAME_MS) : undefined;
    return () => clearInterval(timer);
  }, [isSpinning]);

  const waiting = hasLeft || chat.composer.field.text ? undefined : chat.session.requests.prompt;
  useEffect(() => chat.focus.offer(waiting));

  return (
    <>
      <Static items={chat.output.printed}>{(text, index) => <Text key={index}>{text}</Text>}</Static>
      {!hasLeft && <Text>{frameLines(chat).join("\n")}</Text>}
    </>
  );
}
