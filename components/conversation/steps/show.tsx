import { ChartColumn } from "lucide-react";
import { use } from "react";
import { ChatScope } from "@/components/conversation/chat-scope";
import { ShowCard } from "@/components/show/show-card";
import type { ShowInput } from "@/tools/show";
import type { StepView } from "./step-view";

export const show: StepView<ShowInput> = {
  icon: ChartColumn,
  Card: ({ state, details }) =>
    state === "done" && (
      <div className="py-1">
        <ShowCard {...use(ChatScope)} details={details} />
      </div>
    ),
};
