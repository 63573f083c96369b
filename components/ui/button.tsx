import clsx from "clsx";
import type { LucideIcon } from "lucide-react";
import type { ComponentProps, ReactElement } from "react";

const BASE =
  "inline-flex shrink-0 cursor-pointer items-center justify-center rounded disabled:cursor-default disabled:opacity-50";

const VARIANTS = {
  primary: "bg-ink text-canvas enabled:hover:opacity-85",
  secondary: "border border-line-strong enabled:hover:bg-hover",
  quiet: "text-muted enabled:hover:bg-hover enabled:hover:not-aria-pressed:text-ink aria-pressed:text-accent",
  danger: "border border-danger text-danger enabled:hover:bg-hover",
};

interface ButtonProps extends ComponentProps<"button"> {
  variant?: keyof typeof VARIANTS;
}

export function Button({ variant = "secondary", className, ...props }: ButtonProps): ReactElement {
  return <button type="button" className={clsx(BASE, VARIANTS[variant], "h-7 gap-1.5 px-2.5", className)} {...props} />;
}

interface IconButtonProps extends Omit<ButtonProps, "children"> {
  icon: LucideIcon;
  label: string;
}

export function IconButton({
  icon: Icon,
  label,
  variant = "quiet",
  className,
  ...props
}: IconButtonProps): ReactElement {
  return (
    <button
      type="button"
      aria-label={label}
      title={label}
      className={clsx(BASE, VARIANTS[variant], "size-7", className)}
      {...props}
    >
      <Icon size={15} aria-hidden />
    </button>
  );
}
