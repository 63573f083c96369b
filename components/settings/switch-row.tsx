import { Lock } from "lucide-react";
import { Switch } from "radix-ui";
import { type ReactElement, useId } from "react";
import { useRules } from "@/components/use-rules";
import { type Feature, SOURCES } from "@/lib/policy";
import { Row } from "./section";

interface SwitchRowProps {
  title: string;
  detail: string;
  checked: boolean;
  /** What a policy can forbid. The switch is then locked off, and the user's own choice is kept for later. */
  feature?: Feature | "perch";
  disabled?: boolean;
  onChange(checked: boolean): void;
}

export function SwitchRow({ title, detail, checked, feature, disabled, onChange }: SwitchRowProps): ReactElement {
  const id = useId();
  const { off, forbidden } = useRules();
  const offBy = off?.by === "user" ? undefined : off?.by;
  const lockedBy = feature && (feature === "perch" ? offBy : (forbidden[feature] ?? offBy));
  return (
    <Row title={<label htmlFor={id}>{title}</label>} detail={lockedBy ? `Turned off by ${SOURCES[lockedBy]}.` : detail}>
      {lockedBy && <Lock size={13} aria-hidden className="mr-1 text-muted" />}
      <Switch.Root
        id={id}
        checked={checked && !lockedBy}
        disabled={disabled || lockedBy !== undefined}
        onCheckedChange={onChange}
        className="h-5 w-9 cursor-pointer rounded-full bg-line-strong p-0.5 disabled:cursor-default disabled:opacity-50 data-[state=checked]:bg-accent"
      >
        <Switch.Thumb className="block size-4 rounded-full bg-canvas transition-transform data-[state=checked]:translate-x-4" />
      </Switch.Root>
    </Row>
  );
}
