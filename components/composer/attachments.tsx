import { FileText, Image, Paperclip } from "lucide-react";
import { type ReactElement, useRef } from "react";
import { isImage } from "@/chat/limits";
import { formatSize } from "@/components/files/format-size";
import { IconButton } from "@/components/ui/button";
import { ATTACHMENT_LIMITS, type PendingFile } from "./read-attachment";
import { RemovableChip } from "./removable-chip";

interface AttachmentListProps {
  files: PendingFile[];
  onRemove(id: string): void;
}

export function AttachmentList({ files, onRemove }: AttachmentListProps): ReactElement {
  return (
    <ul aria-label="Attachments" className="flex max-h-24 flex-wrap gap-1 overflow-y-auto px-2 pt-2 empty:hidden">
      {files.map(({ id, size, attachment: { name, mediaType } }) => {
        const Icon = isImage(mediaType) ? Image : FileText;
        return (
          <RemovableChip key={id} name={name} onRemove={() => onRemove(id)}>
            <Icon size={12} aria-hidden className="shrink-0 text-accent" />
            <span className="truncate">{name}</span> <span className="shrink-0 text-muted">{formatSize(size)}</span>
          </RemovableChip>
        );
      })}
    </ul>
  );
}

export function AttachButton({ onFiles }: { onFiles(files: File[]): void }): ReactElement {
  const picker = useRef<HTMLInputElement>(null);
  return (
    <>
      <IconButton
        icon={Paperclip}
        label="Attach files"
        title={`Attach CSV, JSON, text or images. ${ATTACHMENT_LIMITS}.`}
        onClick={() => picker.current?.click()}
      />
      <input
        ref={picker}
        type="file"
        multiple
        hidden
        onChange={({ target }) => {
          onFiles([...(target.files ?? [])]);
          // Otherwise the same file could not be picked again.
          target.value = "";
        }}
      />
    </>
  );
}

export function DropHint(): ReactElement {
  return (
    <div className="pointer-events-none absolute inset-0 z-10 grid place-content-center rounded-xl border-2 border-accent border-dashed bg-raised px-3 text-center">
      <p className="font-medium">Drop to attach</p>
      <p className="text-muted text-xs">{ATTACHMENT_LIMITS}</p>
    </div>
  );
}
