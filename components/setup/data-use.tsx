import type { ReactElement } from "react";
import type { Settings } from "@/extension/settings";

type Rows = readonly (readonly [term: string, detail: string])[];

function traceRecipients({ recordTraces, traceProject, exportTraces, collector, attachEmail }: Settings): Rows {
  const places = [
    ...(recordTraces ? [`Everyone who can read the project ${traceProject} in your Phoenix`] : []),
    ...(exportTraces && collector ? [`Your trace collector, ${collector.url}`] : []),
  ];
  if (places.length === 0)
    return [["Your Phoenix, or a collector you name", "Traces of your chats, only if you turn on tracing."]];
  const detail = `A trace of each turn: messages, the data that Perch read, ${attachEmail ? "token counts and your email" : "and token counts"}. None for temporary chats.`;
  return places.map((place) => [place, detail]);
}

function recipients(settings: Settings): Rows {
  const { server, backend, docsUrl } = settings;
  const remote = server
    ? `Your team server, ${server.url}, and its providers`
    : backend && `Your backend, ${backend.url}`;
  return [
    [
      remote ?? "The model provider or backend you choose",
      "Your messages, attachments and project notes, the Phoenix page you are on, and the traces and other data that Perch reads to answer.",
    ],
    [
      "The Phoenix docs",
      `Search terms that the model writes, to ${new URL(docsUrl).host}. You can turn this off in settings.`,
    ],
    ["Your provider's web search", "Search terms, only in chats where you turn it on."],
    ["MCP servers that you add", "The input of each tool call that you allow."],
    ...traceRecipients(settings),
  ];
}

/** What is sent to whom, and what is stored where: the terms of the user's consent. */
export function DataUse({ settings }: { settings: Settings }): ReactElement {
  return (
    <>
      <dl className="divide-y divide-line rounded-lg border border-line">
        {recipients(settings).map(([term, detail]) => (
          <div key={term} className="px-3 py-2">
            <dt className="wrap-anywhere font-medium">{term}</dt>
            <dd className="text-muted">{detail}</dd>
          </div>
        ))}
      </dl>
      <p>
        Nothing else leaves this browser, but for requests to your Phoenix. There is no telemetry. Chats, files, notes,
        keys and settings are stored here, unencrypted but out of the reach of web pages. Temporary chats are not
        stored.{settings.server && " Your other chats, with their files and changes, are stored on the team server."}
      </p>
    </>
  );
}
