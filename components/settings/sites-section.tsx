import { without } from "es-toolkit";
import { type ReactElement, useState } from "react";
import { Field, Form } from "@/components/setup/form";
import { useAction } from "@/components/setup/use-action";
import { Button } from "@/components/ui/button";
import { Input } from "@/components/ui/input";
import { type Settings, saveSettings, updateSettings } from "@/extension/settings";
import { turnSiteOff, turnSiteOn } from "@/extension/sites/site-access";
import { readUrl } from "@/lib/typed-values";
import { Card, Row, Section } from "./section";
import { SwitchRow } from "./switch-row";

function followAssistant(baseUrl: string): Promise<void> {
  return updateSettings(({ phoenixesTurnedOn }) => ({ phoenixesTurnedOn: without(phoenixesTurnedOn, baseUrl) }));
}

export function SitesSection({ settings }: { settings: Settings }): ReactElement {
  const [address, setAddress] = useState("");
  const action = useAction();
  const add = async (): Promise<void> => {
    await turnSiteOn(new URL(readUrl(address, "The Phoenix address")).origin);
    setAddress("");
  };
  return (
    <Section title="Sites" summary="Perch runs only on the sites that you turn it on for.">
      <Card>
        <SwitchRow
          title="Perch in this browser"
          detail="Off, it runs on no site and calls no model. Your chats and settings stay."
          feature="perch"
          checked={settings.enabled}
          onChange={(enabled) => saveSettings({ enabled })}
        />
        {settings.sites.map((origin) => (
          <Row key={origin} title={origin}>
            <Button aria-label={`Turn off ${origin}`} onClick={() => turnSiteOff(origin)}>
              Turn off
            </Button>
          </Row>
        ))}
        {settings.phoenixesTurnedOn.map((baseUrl) => (
          <Row key={baseUrl} title={baseUrl} detail="Its own assistant is disabled. As its admin, you turned Perch on.">
            <Button aria-label={`Follow the assistant of ${baseUrl} again`} onClick={() => followAssistant(baseUrl)}>
              Undo
            </Button>
          </Row>
        ))}
        <Form action={action} onSubmit={add} buttons={<Button type="submit">Turn on</Button>}>
          <Field label="Phoenix address" hint="Or open Phoenix and click Perch's button in the toolbar.">
            <Input
              type="url"
              placeholder="http://localhost:6006"
              value={address}
              onChange={(event) => setAddress(event.target.value)}
            />
          </Field>
        </Form>
      </Card>
    </Section>
  );
}
