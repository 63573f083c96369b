import type { ReactElement, ReactNode } from "react";
import { Form } from "@/components/setup/form";
import { useAction } from "@/components/setup/use-action";
import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";

interface ConfirmDialogProps {
  title: string;
  verb: string;
  onConfirm(): Promise<unknown>;
  onClose(): void;
  children: ReactNode;
}

/** Asks before something that cannot be undone. Cancel comes first, so that it has the focus. */
export function ConfirmDialog({ title, verb, onConfirm, onClose, children }: ConfirmDialogProps): ReactElement {
  const action = useAction();
  return (
    <Dialog title={title} onClose={onClose}>
      <Form
        action={action}
        onSubmit={() => onConfirm().then(onClose)}
        buttons={
          <>
            <Button onClick={onClose}>Cancel</Button>
            <Button type="submit" variant="danger" disabled={action.busy}>
              {verb}
            </Button>
          </>
        }
      >
        <p>{children}</p>
      </Form>
    </Dialog>
  );
}
