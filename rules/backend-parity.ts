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
      key: "{{code}} reads {{name}}, which it gets in {{having}} but not in {{lacking}}, so it will behave differently there. Set it there too, or list it with a reason in byDesign or knownGaps under {{tables}}.",
      service:
        "The service {{name}} runs in {{having}} but not in {{lacking}}, so its work is not done there. Add it there too, give its other name in the group's aliases, or list it with a reason in byDesign or knownGaps under {{tables}}.",
      forbidden:
        '"{{text}}" would be deployed with {{backends}}, whose mustNotContain setting forbids it. Remove it, or move it to a file of the deployment that it is meant for.',
      unchecked:
        "The deployments could not be compared in full, so a difference may go unseen. {{reason}}",
    },
  },
  create: (context) => reportFindings(context, findParityGaps),
});
