import { findParityGaps } from "#checks/parity/gaps";
import { createRule } from "./support/create-rule.js";
import { reportFindings } from "./support/report-findings.js";

export default createRule({
  name: "backend-parity",
  meta: {
    type: "problem",
    docs: { description: "Require every deployment backend to have the same keys and services" },
    schema: [],
    messages: {
      key: "{{name}} is supplied by {{having}} but not by {{lacking}}. Supply it there too, or declare it in byDesign or knownGaps under {{tables}}.",
      service:
        "The service {{name}} is run by {{having}} but not by {{lacking}}. Add it there too, or declare it in byDesign or knownGaps under {{tables}}.",
      forbidden: '"{{text}}" must not be in the files of {{backends}}: mustNotContain lists it.',
      unchecked: "Parity was not checked in full. {{reason}}",
    },
  },
  create: (context) => reportFindings(context, findParityGaps),
});
