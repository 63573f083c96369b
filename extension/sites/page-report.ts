import { z } from "zod";
import { pageContextSchema } from "@/page/context";
import type { PageReport } from "./protocol";

const { shape } = pageContextSchema;

/** A field that another version of Phoenix fills with something else is dropped, and the rest kept. */
const reportSchema = z.object({
  theme: z.enum(["light", "dark"]),
  context: pageContextSchema.extend({
    timeRange: shape.timeRange.catch(undefined),
    filter: shape.filter.catch(undefined),
    selectedRows: shape.selectedRows.catch(undefined),
    playground: shape.playground.catch(undefined),
    evaluatorForm: shape.evaluatorForm.catch(undefined),
  }),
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
