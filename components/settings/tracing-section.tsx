import { type ReactElement, useState } from "react";
import { readCollectorUrl, readProjectName } from "@/chat/tracing/preferences";
import { Form } from "@/components/setup/form";
import { requestHostAccess } from "@/components/setup/host-access";
import { readServer, type TypedServer } from "@/components/setup/typed-values";
import { useAction } from "@/components/setup/use-action";
import { Button } from "@/components/ui/button";
import { useRules } from "@/components/use-rules";
import { releaseHosts } from "@/extension/release-hosts";
import { type Settings, saveSettings } from "@/extension/settings";
import { SavedField } from "./saved-field";
import { Card, Section } from "./section";
import { ServerFields } from "./server-fields";
import { SwitchRow } from "./switch-row";

function CollectorForm({ collector }: Pick<Settings, "collector">): ReactElement {
  const [draft, setDraft] = useState<TypedServer>();
  const typed = draft ?? { url: collector?.url ?? "", token: "" };
  const action = useAction();

  const save = async (): Promise<string> => {
    const server = readServer({ ...typed, url: readCollectorUrl(typed.url, "The URL") }, collector);
    await requestHostAccess([server.url]);
    await saveSettings({ collector: server });
    await releaseHosts(collector?.url);
    setDraft(undefined);
    return "Saved.";
  };
  const remove = async (): Promise<void> => {
    await saveSettings({ collector: undefined, exportTraces: false });
    await releaseHosts(collector?.url);
    setDraft(undefined);
  };

  return (
    <Form
      action={action}
      onSubmit={save}
      buttons={
        <>
          <Button type="submit">Save collector</Button>
          {collector && <Button onClick={() => action.run(remove)}>Remove collector</Button>}
        </>
      }
    >
      <ServerFields
        placeholder="https://otel.example.com/v1/traces"
        typed={typed}
        saved={collector}
        onChange={setDraft}
      />
    </Form>
  );
}

export function TracingSection({ settings }: { settings: Settings }): ReactElement {
  const { recordTraces, traceProject, attachEmail, collector, exportTraces } = settings;
  const { forbidden } = useRules();
  return (
    <Section
      title="Tracing"
      summary="Optional. A trace holds a turn's messages, the data that Perch read, and its token counts. Temporary chats are never traced."
    >
      <Card>
        <SwitchRow
          title="Record chats in Phoenix"
          detail="Everyone who uses that Phoenix can read them. Answers get thumbs up and down."
          feature="recording"
          checked={recordTraces}
          onChange={(checked) => saveSettings({ recordTraces: checked })}
        />
        <SwitchRow
          title="Attach my email"
          detail="Adds the email of your Phoenix login to each trace, recorded or exported."
          feature="recording"
          checked={attachEmail}
          onChange={(checked) => saveSettings({ attachEmail: checked })}
        />
        <SavedField
          label="Project"
          hint="Where the traces are kept. Phoenix creates it."
          value={traceProject}
          className="max-w-72"
          onSave={(typed) => saveSettings({ traceProject: readProjectName(typed, "The project") })}
        />
      </Card>
      <Card>
        <SwitchRow
          title="Export traces to a collector"
          detail={collector ? `Sends them to ${collector.url}.` : "First save one below that takes OTLP over HTTP."}
          feature={forbidden.recording ? "recording" : "export"}
          disabled={!collector}
          checked={exportTraces}
          onChange={(checked) => saveSettings({ exportTraces: checked })}
        />
        <CollectorForm collector={collector} />
      </Card>
    </Section>
  );
}
