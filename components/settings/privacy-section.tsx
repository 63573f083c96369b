import { type ReactElement, useState } from "react";
import { browser } from "wxt/browser";
import { DataUse } from "@/components/setup/data-use";
import { Button } from "@/components/ui/button";
import { ConfirmDialog } from "@/components/ui/confirm-dialog";
import { backgroundService } from "@/extension/hub/protocol";
import { type Settings, saveSettings } from "@/extension/settings";
import { Card, Row, Section } from "./section";

async function deleteAllData(): Promise<void> {
  await backgroundService.client().deleteAllData();
  const { origins = [] } = await browser.permissions.getAll();
  const required: string[] = browser.runtime.getManifest().host_permissions ?? [];
  await browser.permissions.remove({ origins: origins.filter((origin) => !required.includes(origin)) });
}

export function PrivacySection({ settings }: { settings: Settings }): ReactElement {
  const [isDeleting, setDeleting] = useState(false);
  const { consented } = settings;
  // Agreeing again is a fresh start: the notice on Phoenix's own models is shown again too.
  const toggleConsent = (): Promise<void> => saveSettings({ consented: !consented, phoenixModelsAccepted: [] });
  return (
    <Section title="Privacy" summary="With your consent, Perch sends data to these services.">
      <DataUse settings={settings} />
      <Card>
        <Row
          title={consented ? "You have agreed" : "You have not agreed"}
          detail={consented ? "Withdrawing keeps your chats and keys." : "Nothing is sent to a model until you do."}
        >
          <Button variant={consented ? "secondary" : "primary"} onClick={toggleConsent}>
            {consented ? "Withdraw consent" : "Agree"}
          </Button>
        </Row>
        <Row title="Your data" detail="All that Perch keeps in this browser.">
          <Button variant="danger" onClick={() => setDeleting(true)}>
            Delete all data
          </Button>
        </Row>
      </Card>
      {isDeleting && (
        <ConfirmDialog
          title="Delete all of Perch's data?"
          action="Delete everything"
          onConfirm={deleteAllData}
          onClose={() => setDeleting(false)}
          text="Every chat, file, note, key, skill and setting is deleted from this browser, and Perch gives up its access to every site. Nothing changes in Phoenix or on a team server. This cannot be undone."
        />
      )}
    </Section>
  );
}
