import { z } from "zod";
import { tolerantContextSchema } from "@/page/context";
import type { PageReport } from "./protocol";

const reportSchema = z.object({
  theme: z.enum(["light", "dark"]),
  context: tolerantContextSchema,
});

function isBaseUrlOn(origin: string, baseUrl: string): boolean {
  const url = URL.parse(baseUrl);
  return url?.origin === origin && baseUrl === origin + url.pathname.replace(/\/+$/, "");
}

/** The page is not trusted: above all it may not pass for a Phoenix on another origin than the tab's. */
export function parsePageReport(message: unknown, origin: string): PageReport | undefined {
  const report = reportSchema.safeParse(message).data;
  return report && isBaseUrlOn(origin, report.context.baseUrl) ? report : undefined;
}
