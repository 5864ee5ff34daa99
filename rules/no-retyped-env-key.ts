import { findRetypedKeys } from "#checks/keys/retyped";
import { HAZARD_MESSAGES } from "#fixes/keys/hazard-messages";
import { fixRetypedKey, suggestForRetypedKey } from "#fixes/keys/retyped";
import { createRule } from "./support/create-rule.js";
import { reportFindings } from "./support/report-findings.js";

const PROBLEM =
  "{{key}} is retyped: it has a constant, {{constant}} at {{place}}, and a rename there would miss this copy.";

export default createRule({
  name: "no-retyped-env-key",
  meta: {
    type: "suggestion",
    docs: { description: "Disallow retyping an env key that has a constant" },
    fixable: "code",
    hasSuggestions: true,
    schema: [],
    messages: {
      retyped: `${PROBLEM} Import the constant.`,
      inlined: `${PROBLEM} A bundler replaces only this exact spelling, so the constant cannot be used here: read the key in the constant's module, or keep the two in step.`,
      inType: `${PROBLEM} This is a type: derive it from the constant with typeof.`,
      notExported: `${PROBLEM} Export the constant, then import it.`,
      notPublic: `${PROBLEM} Export the constant from the entry point of its package or library, then import it.`,
      ...HAZARD_MESSAGES,
    },
  },
  create: (context) =>
    reportFindings(context, findRetypedKeys, { fix: fixRetypedKey, suggest: suggestForRetypedKey }),
});
