import { findAmbiguousExceptions } from "#checks/exceptions/ambiguous";
import { createRule } from "./support/create-rule.js";
import { reportFindings } from "./support/report-findings.js";

export default createRule({
  name: "no-ambiguous-exception",
  meta: {
    type: "problem",
    docs: { description: "" },
    schema: [],
    messages: { found: "" },
  },
  create: (context) => reportFindings(context, findAmbiguousExceptions),
});
