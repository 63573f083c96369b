import { union } from "es-toolkit";
import { type ReactElement, useState } from "react";
import type { ModelChoice } from "@/agent/models";
import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { updateSettings } from "@/extension/settings";
import { Form } from "./form";
import { ModelNameField } from "./model-name-field";
import { readModelName } from "./typed-values";
import { useAction } from "./use-action";

interface PhoenixModelDialogProps {
  phoenix: string;
  onChoose(model: ModelChoice): unknown;
  onClose(): void;
}

export function PhoenixModelDialog({ phoenix, onChoose, onClose }: PhoenixModelDialogProps): ReactElement {
  const [name, setName] = useState("");
  const action = useAction();
  const choose = async (): Promise<void> => {
    const model: ModelChoice = { provider: "phoenix", name: readModelName(name) };
    await updateSettings((now) => ({ phoenixModelsAccepted: union(now.phoenixModelsAccepted, [phoenix]) }));
    await onChoose(model);
    onClose();
  };
  return (
    <Dialog title="Use one of Phoenix's models" onClose={onClose}>
      <div className="flex flex-col gap-2 rounded-lg border border-warning px-3 py-2">
        <p>
          Phoenix calls the model with its own keys. It records each call that has tools, with your chat in it, in its
          shared <strong>playground</strong> project, where others can see it for a moment. Perch then removes the
          record.
        </p>
        <p>Temporary chats cannot use these models.</p>
      </div>
      <Form
        action={action}
        onSubmit={choose}
        buttons={
          <Button type="submit" variant="primary">
            Accept and use
          </Button>
        }
      >
        <ModelNameField names={[]} value={name} onChange={setName} />
      </Form>
    </Dialog>
  );
}
