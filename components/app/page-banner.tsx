import { EyeOff } from "lucide-react";
import type { ReactElement } from "react";
import { Banner } from "./banner";
import { pageAction } from "./page-action";
import { useView } from "./view-state";

/** Says so when the tab in front gives the chat no context. */
export function PageBanner({ phoenix }: { phoenix: string }): ReactElement | null {
  const page = useView((state) => state.page);
  if (!page || page.state === "phoenix") return null;
  return (
    <Banner icon={EyeOff} action={pageAction(page)}>
      {page.state === "needs-reload"
        ? "Reload this tab so that Perch can see it."
        : `Perch can't see this tab. The chat is with ${phoenix.replace(/^https?:\/\//, "")}.`}
    </Banner>
  );
}
