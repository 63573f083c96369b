import { sortBy } from "es-toolkit";
import { Download, FolderOpen } from "lucide-react";
import type { ReactElement } from "react";
import type { WorkspaceFile } from "@/chat/types";
import { IconButton } from "@/components/ui/button";
import { download } from "@/components/ui/download";
import { Menu, MenuItem } from "@/components/ui/menu";
import { reportError } from "@/components/ui/toast";
import { WORKSPACE_DIRECTORY } from "@/shell/types";
import { SNAPSHOT_DIRECTORY } from "@/tools/show/details";
import { formatSize } from "./format-size";
import { readWorkspaceFile } from "./read-workspace-file";

interface FilesButtonProps {
  chatId: string;
  files: WorkspaceFile[];
}

export function FilesButton({ chatId, files }: FilesButtonProps): ReactElement {
  const listed = files.filter(({ path }) => !path.startsWith(`${WORKSPACE_DIRECTORY}/${SNAPSHOT_DIRECTORY}/`));

  async function save(path: string): Promise<void> {
    download(path.slice(path.lastIndexOf("/") + 1), await readWorkspaceFile(chatId, path));
  }

  return (
    <Menu trigger={<IconButton icon={FolderOpen} label="Files" />}>
      {listed.length === 0 && <MenuItem disabled>No files in this chat yet</MenuItem>}
      {sortBy(listed, ["path"]).map(({ path, size }) => (
        <MenuItem key={path} onSelect={() => save(path).catch(reportError)}>
          <Download size={14} aria-hidden className="shrink-0 text-muted" />
          <span className="wrap-anywhere min-w-0 grow">{path.replace(`${WORKSPACE_DIRECTORY}/`, "")}</span>
          <span className="shrink-0 pl-2 text-muted text-xs tabular-nums">{formatSize(size)}</span>
        </MenuItem>
      ))}
    </Menu>
  );
}
