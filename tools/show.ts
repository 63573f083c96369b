import { z } from "zod";
import type { ClientTool } from "./tool";

const inputSchema = z.object({ title: z.string(), file: z.string() });

export const show: ClientTool<z.infer<typeof inputSchema>> = {
  description: "Shows a chart or table.",
  inputSchema,
  repeatable: true,
  run: () => Promise.reject(new Error("Charts are not available yet.")),
};
