import { Pencil, Trash2 } from "lucide-react";
import { type ReactElement, useState } from "react";
import { IconButton } from "@/components/ui/button";
import { ConfirmDialog } from "@/components/ui/confirm-dialog";
import { Row } from "./section";

interface EditableRowProps {
  name: string;
  detail: string;
  /** What removing it means. */
  consequence: string;
  onEdit?(): void;
  onRemove(): Promise<void>;
}

export function EditableRow({ name, detail, consequence, onEdit, onRemove }: EditableRowProps): ReactElement {
  const [isRemoving, setRemoving] = useState(false);
  return (
    <Row title={name} detail={detail}>
      <IconButton icon={Pencil} label={`Edit ${name}`} disabled={!onEdit} onClick={onEdit} />
      <IconButton icon={Trash2} label={`Remove ${name}`} onClick={() => setRemoving(true)} />
      {isRemoving && (
        <ConfirmDialog
          title={`Remove ${name}?`}
          action="Remove"
          onConfirm={onRemove}
          onClose={() => setRemoving(false)}
          text={consequence}
        />
      )}
    </Row>
  );
}
