import { union } from "es-toolkit";
import { type ReactElement, useCallback, useState } from "react";
import type { ModelChoice } from "@/agent/models";
import { listPhoenixModels } from "@/agent/providers/phoenix/list-models";
import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { Spinner } from "@/components/ui/spinner";
import { engine, phoenixClientFor } from "@/extension/hub/view-link";
import { updateSettings } from "@/extension/settings";
import { Form } from "./form";
import { ModelNameField } from "./model-name-field";
import { readModelName } from "./typed-values";
import { useAction } from "./use-action";
import { useLoaded } from "./use-loaded";

interface PhoenixModelDialogProps {
  phoenix: string;
  onChoose(model: ModelChoice): unknown;
  onClose(): void;
}

export function PhoenixModelDialog({ phoenix, onChoose, onClose }: PhoenixModelDialogProps): ReactElement {
  const { value: offered, error } = useLoaded(
    useCallback(() => listPhoenixModels(phoenixClientFor(phoenix)), [phoenix]),
  );
  const labels = new Map(offered?.map(({ model, label }) => [model.name, label]));
  const [name = offered?.[0]?.model.name ?? "", setName] = useState<string>();
  const action = useAction();
  const choose = async (): Promise<void> => {
    const model: ModelChoice = { provider: "phoenix", name: readModelName(name) };
    // A call without tools, which Phoenix does not record.
    await engine.testModel(model, phoenix);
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
          <Button type="submit" variant="primary" disabled={!offered}>
            Accept and use
          </Button>
        }
      >
        {!offered && !error && <Spinner label="Listing Phoenix's models" />}
        {error && (
          <p role="alert" className="wrap-anywhere text-danger">
            {error}
          </p>
        )}
        {offered?.length === 0 && (
          <p>
            This Phoenix lists no model that it has credentials for. Its admin can add some under Settings, AI
            Providers.
          </p>
        )}
        {offered && (
          <ModelNameField
            names={[...labels.keys()]}
            placeholder="provider:model, such as openai:gpt-5.5"
            labelOf={(listed) => labels.get(listed)}
            value={name}
            onChange={setName}
          />
        )}
      </Form>
    </Dialog>
  );
}
