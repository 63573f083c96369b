import { uniqBy, upperFirst } from "es-toolkit";
import { FEATURE_NAMES, FEATURES, type Feature, type Policy, type PolicyReading, SOURCES, type Source } from "./policy";
import { PROVIDER_IDS } from "./provider-ids";

/** All policies together. */
export interface Rules {
  off?: { by: Source | "user"; message: string };
  forbidden: Partial<Record<Feature, Source>>;
  forbiddenProviders: Partial<Record<string, Source>>;
  allowedPhoenixes: string[];
  skills: (Policy["skills"][number] & { by: Source })[];
}

const CLOSED: Policy = { enabled: false, forbid: FEATURE_NAMES, providers: [], allowedPhoenixes: [], skills: [] };

/** The stricter wins, and where two agree the first is named. A source that cannot be read forbids everything. */
export function mergePolicies(readings: readonly PolicyReading[]): Rules {
  const policies = readings.map(({ policy = CLOSED, ...reading }) => ({
    ...reading,
    ...policy,
    isRead: policy !== CLOSED,
  }));
  const whoForbids = <Name extends string>(
    names: readonly Name[],
    forbids: (policy: Policy, name: Name) => boolean | undefined,
  ): Partial<Record<string, Source>> =>
    Object.fromEntries(
      names.flatMap((name) => {
        const by = policies.find((policy) => forbids(policy, name));
        return by ? [[name, by.source]] : [];
      }),
    );
  const off = policies.find(({ enabled }) => !enabled);
  const [allowed = [], ...alsoAllowed] = policies.flatMap(({ allowedPhoenixes }) =>
    allowedPhoenixes ? [allowedPhoenixes] : [],
  );
  return {
    off: off && {
      by: off.source,
      message: off.isRead
        ? `Perch is turned off by ${SOURCES[off.source]}. Ask your admin.`
        : `Perch is off until ${SOURCES[off.source]} can be read. ${off.fault ?? ""}`.trim(),
    },
    forbidden: whoForbids(FEATURE_NAMES, ({ forbid }, feature) => forbid.includes(feature)),
    forbiddenProviders: whoForbids(PROVIDER_IDS, ({ providers }, id) => providers && !providers.includes(id)),
    allowedPhoenixes: allowed.filter((url) => alsoAllowed.every((others) => others.includes(url))),
    skills: uniqBy(
      policies.flatMap(({ skills, source }) => skills.map((skill) => ({ ...skill, by: source }))),
      ({ name }) => name,
    ),
  };
}

export const NO_RULES = mergePolicies([]);

/** The stricter of the rules and of what the user wants, and who decided. */
export function effective(rules: Rules, feature: Feature, wanted: boolean): { value: boolean; setBy: Source | "user" } {
  const by = rules.forbidden[feature] ?? rules.off?.by;
  return by ? { value: false, setBy: by } : { value: wanted, setBy: "user" };
}

/** A sentence for the user, if the feature is forbidden. */
export function whyForbidden(rules: Rules, feature: Feature): string | undefined {
  const by = rules.forbidden[feature];
  return rules.off?.message ?? (by && `${upperFirst(SOURCES[by])} forbids ${FEATURES[feature]}.`);
}
