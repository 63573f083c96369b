import type { ReactElement } from "react";
import { Button } from "./button";
import { Dialog } from "./dialog";
import { reportError } from "./toast";

interface ConfirmDialogProps {
  title: string;
  text: string;
  /** The label of the button that goes ahead. */
  action: string;
  onConfirm(): Promise<void>;
  onClose(): void;
}

/** Asks before something that cannot be undone. */
export function ConfirmDialog({ title, text, action, onConfirm, onClose }: ConfirmDialogProps): ReactElement {
  const confirm = (): void => {
    onClose();
    onConfirm().catch(reportError);
  };
  return (
    <Dialog title={title} onClose={onClose}>
      <p className="wrap-anywhere text-muted">{text}</p>
      <div className="flex justify-end gap-2">
        <Button onClick={onClose}>Cancel</Button>
        <Button variant="danger" onClick={confirm}>
          {action}
        </Button>
      </div>
    </Dialog>
  );
}
