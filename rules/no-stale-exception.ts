import { findStaleExceptions } from "#checks/exceptions/stale";
import { createRule } from "./support/create-rule.js";
import { reportFindings } from "./support/report-findings.js";

export default createRule({
  name: "no-stale-exception",
  meta: {
    type: "problem",
    docs: { description: "" },
    schema: [],
    messages: { found: "" },
  },
  create: (context) => reportFindings(context, findStaleExceptions),
});
