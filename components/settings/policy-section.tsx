import { upperFirst } from "es-toolkit";
import type { ReactElement } from "react";
import { PROVIDERS } from "@/agent/catalog";
import { PROVIDER_IDS } from "@/agent/models";
import { useRules } from "@/components/use-rules";
import { FEATURE_NAMES, FEATURES, SOURCES, type Source } from "@/lib/policy";
import type { Rules } from "@/lib/rules";
import { Card, Row, Section } from "./section";

type Line = [title: string, value: string, detail: string];

const setBy = (...sources: Source[]): string => `Set by ${sources.map((source) => SOURCES[source]).join(" and ")}.`;

function linesOf({ off, forbidden, forbiddenProviders, allowedPhoenixes }: Rules): Line[] {
  if (off && off.by !== "user") return [["Perch", "Off", off.message]];
  const lines = FEATURE_NAMES.flatMap((feature): Line[] => {
    const by = forbidden[feature];
    return by ? [[upperFirst(FEATURES[feature]), "Off", setBy(by)]] : [];
  });
  const limitedBy = new Set(PROVIDER_IDS.flatMap((id) => forbiddenProviders[id] ?? []));
  if (limitedBy.size > 0) {
    const allowed = PROVIDER_IDS.filter((id) => !forbiddenProviders[id]).map((id) => PROVIDERS[id].label);
    lines.push([`Providers: ${allowed.join(", ") || "none"}`, "Limited", setBy(...limitedBy)]);
  }
  const detail = "Perch runs here even if Phoenix's own assistant is disabled.";
  return [...lines, ...allowedPhoenixes.map((baseUrl): Line => [baseUrl, "Allowed", detail])];
}

export function PolicySection(): ReactElement {
  const lines = linesOf(useRules());
  const summary =
    lines.length > 0
      ? "What your admin has decided. Where your own setting is stricter, yours holds."
      : "No policy of your organisation or team server limits Perch.";
  return (
    <Section title="Policy" summary={summary}>
      {lines.length > 0 && (
        <Card>
          {lines.map(([title, value, detail]) => (
            <Row key={title} title={title} detail={detail}>
              <span className="text-muted">{value}</span>
            </Row>
          ))}
        </Card>
      )}
    </Section>
  );
}
