import { Switch } from "radix-ui";
import { type ReactElement, useId } from "react";
import { Row } from "./section";

interface SwitchRowProps {
  title: string;
  detail: string;
  checked: boolean;
  onChange(checked: boolean): void;
}

export function SwitchRow({ title, detail, checked, onChange }: SwitchRowProps): ReactElement {
  const id = useId();
  return (
    <Row title={<label htmlFor={id}>{title}</label>} detail={detail}>
      <Switch.Root
        id={id}
        checked={checked}
        onCheckedChange={onChange}
        className="h-5 w-9 cursor-pointer rounded-full bg-line-strong p-0.5 data-[state=checked]:bg-accent"
      >
        <Switch.Thumb className="block size-4 rounded-full bg-canvas transition-transform data-[state=checked]:translate-x-4" />
      </Switch.Root>
    </Row>
  );
}
