import { onlyRules, RULE_NAMES, type RuleName, type Severities, severitiesOf } from "#config/rules";
import type { Config } from "#config/types";
import { InputError } from "#support/errors";
import { nearestName } from "#support/nearest";
import { didYouMean } from "#support/wording";
import type { Invocation, Option } from "../command.js";

export const RULE_OPTIONS: Record<string, Option> = {
  strict: { type: "boolean", help: "Run every rule, as the strict preset does" },
  rule: {
    type: "string",
    multiple: true,
    value: "NAME",
    help: "Run only this rule, even if it is off (can be repeated)",
  },
};

/** The rules of this run. Throws an `InputError` for a name that is no rule's. */
export function chosenSeverities(invocation: Invocation, config: Config): Severities {
  const named = invocation.strings("rule").map(ruleNamed);
  if (named.length > 0) return onlyRules(severitiesOf(config, named), named);
  return severitiesOf(config, invocation.flag("strict") ? RULE_NAMES : []);
}

function ruleNamed(given: string): RuleName {
  const name = given.replace(/^livegate\//, "");
  const rule = RULE_NAMES.find((each) => each === name);
  if (rule) return rule;
  const hint =
    didYouMean(nearestName(name, RULE_NAMES)) || ` The rules are ${RULE_NAMES.join(", ")}.`;
  throw new InputError(`There is no rule "${given}".${hint}`);
}
