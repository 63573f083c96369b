import type { ReactElement } from "react";
import type { Skill } from "@/skills/skill";

export function SourceText({ children }: { children: string }): ReactElement {
  return <pre className="wrap-anywhere whitespace-pre-wrap rounded bg-surface p-2 font-mono text-xs">{children}</pre>;
}

export function SkillFiles({ files }: { files: Skill["files"] }): ReactElement[] {
  return Object.entries(files).map(([path, text]) => (
    <details key={path}>
      <summary className="wrap-anywhere cursor-pointer py-0.5 font-mono text-xs">{path}</summary>
      <SourceText>{text}</SourceText>
    </details>
  ));
}
