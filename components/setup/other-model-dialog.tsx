import { type ReactElement, useState } from "react";
import type { ModelChoice, ProviderId } from "@/agent/models";
import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { Form } from "./form";
import { ModelNameField } from "./model-name-field";
import { ProviderSelect } from "./provider-select";
import { readModelName } from "./typed-values";
import { useAction } from "./use-action";

interface OtherModelDialogProps {
  providers: readonly ProviderId[];
  onChoose(model: ModelChoice): void;
  onClose(): void;
}

export function OtherModelDialog({ providers, onChoose, onClose }: OtherModelDialogProps): ReactElement {
  const [provider, setProvider] = useState(providers[0] ?? "anthropic");
  const [name, setName] = useState("");
  const action = useAction();
  const choose = async (): Promise<void> => {
    onChoose({ provider, name: readModelName(name) });
    onClose();
  };
  return (
    <Dialog title="Another model" onClose={onClose}>
      <Form
        action={action}
        onSubmit={choose}
        buttons={
          <Button type="submit" variant="primary">
            Use this model
          </Button>
        }
      >
        <ProviderSelect providers={providers} value={provider} onChange={setProvider} />
        <ModelNameField names={[]} value={name} onChange={setName} />
      </Form>
    </Dialog>
  );
}
