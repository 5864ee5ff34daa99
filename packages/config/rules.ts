import type { Config, Severity } from "./types.js";

/** Every rule, with its severity in `recommended`. `strict` makes the ones that are off errors. */
export const RECOMMENDED = {
  // An error comes first, since the first rule to run is the one that reports a bad configuration.
  "no-drifted-env-key": "error",
  "no-retyped-env-key": "warn",
  "no-unsupplied-env-key": "error",
  "no-leftover-env-key": "error",
  "no-host-env-gate": "error",
  "no-unrun-test": "error",
  "no-ignored-failure": "error",
  "no-empty-check": "error",
  "guard-decorator-shape": "error",
  "backend-parity": "error",
  "no-unbound-placeholder": "error",
  "no-ambiguous-exception": "error",
  "no-stale-exception": "error",
  "no-unread-env-key": "off",
  "no-undeclared-env-key": "off",
  "require-guard": "off",
} as const satisfies Record<string, Severity>;

export type RuleName = keyof typeof RECOMMENDED;

export const RULE_NAMES = Object.keys(RECOMMENDED) as RuleName[];

/** An edit to one file gives these a finding in another, so they are reported whatever the paths. */
export const PROJECT_WIDE_RULES: readonly RuleName[] = [
  "backend-parity",
  "no-unbound-placeholder",
  "no-ambiguous-exception",
  "no-stale-exception",
];

/** It finds nothing unless there is an earlier version to compare with. */
export const CHANGE_RULE: RuleName = "no-leftover-env-key";

export type Severities = Partial<Record<RuleName, Severity>>;

export function strictSeverity(rule: RuleName): Severity {
  return RECOMMENDED[rule] === "off" ? "error" : RECOMMENDED[rule];
}

/** Of the rules in `turnedOn`, one that would be off is as in `strict`. */
export function severitiesOf(config: Config, turnedOn: readonly RuleName[] = []): Severities {
  const severities: Severities = { ...RECOMMENDED, ...config.rules };
  for (const rule of turnedOn) if (!isOn(severities, rule)) severities[rule] = strictSeverity(rule);
  return severities;
}

export function isOn(severities: Severities, rule: string): boolean {
  return (severities[rule as RuleName] ?? "off") !== "off";
}

export function onlyRules(severities: Severities, rules: readonly RuleName[]): Severities {
  return Object.fromEntries(rules.map((rule) => [rule, severities[rule]]));
}
