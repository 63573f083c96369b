import { Bird, CircleAlert } from "lucide-react";
import type { ReactElement } from "react";
import { Button } from "@/components/ui/button";
import { Placeholder } from "@/components/ui/placeholder";
import type { ActivePage } from "@/extension/sites/active-page";
import { pageAction } from "./page-action";
import { showCurrentChat, useView } from "./view-state";

function explain(page: Exclude<ActivePage, { state: "phoenix" }>): { title: string; text: string } {
  if (page.state === "needs-reload") {
    return { title: "Reload this tab", text: "Perch can't see the page until it has been loaded again." };
  }
  if (page.state === "not-phoenix") {
    return { title: "This page is not Phoenix", text: "Go to a Phoenix page, and Perch will follow." };
  }
  return page.origin
    ? { title: "Is this your Phoenix?", text: `Perch runs only where you turn it on. It is off for ${page.origin}.` }
    : {
        title: "Open your Phoenix",
        text: "Then click the Perch button in the toolbar to turn Perch on for that site.",
      };
}

/** Until a Phoenix has been in front and its chat has opened. */
export function NoChat(): ReactElement {
  const page = useView((state) => state.page);
  const problem = useView((state) => state.problem);
  const action = page && pageAction(page);
  return (
    <main className="flex min-h-0 flex-1 flex-col pb-10">
      {problem ? (
        <Placeholder icon={CircleAlert} title="The chat did not open" text={problem.message}>
          <Button onClick={showCurrentChat}>Try again</Button>
        </Placeholder>
      ) : (
        page &&
        page.state !== "phoenix" && (
          <Placeholder icon={Bird} {...explain(page)}>
            {action && (
              <Button variant="primary" onClick={action.run}>
                {action.label}
              </Button>
            )}
          </Placeholder>
        )
      )}
    </main>
  );
}
