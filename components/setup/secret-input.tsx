import type { ComponentProps, ReactElement } from "react";
import { Input } from "@/components/ui/input";
import { secretHint } from "./typed-values";

/** A saved secret never enters the page: the field stays empty, with a hint of it as the placeholder. */
export function SecretInput({ saved, ...props }: ComponentProps<"input"> & { saved?: string }): ReactElement {
  const placeholder = saved ? `Saved: ${secretHint(saved)}` : props.placeholder;
  return <Input {...props} type="password" autoComplete="off" placeholder={placeholder} />;
}
