import { runHub } from "@/extension/hub/hub";

void runHub();
