import { findHostGates } from "#checks/gates/host-gates";
import { createRule } from "./support/create-rule.js";
import { reportFindings } from "./support/report-findings.js";

const WRONG_PROCESS = "This gate reads {{key}} on the test's host, but {{elsewhere}}.";
const ASK = "Ask the instance under test with defineGate";
const OPT_IN = "or list a deliberate switch under gates.optIn.";

export default createRule({
  name: "no-host-env-gate",
  meta: {
    type: "problem",
    docs: {
      description: "Disallow tests that never run, or are gated on the wrong process's environment",
    },
    schema: [],
    messages: {
      wrongProcess: `Wrong process. ${WRONG_PROCESS} ${ASK}, ${OPT_IN}`,
      neverRuns: `Never runs. {{shut}}. Open the gate in a CI job, ask the instance under test with defineGate, ${OPT_IN}`,
      shutByCi: `Never runs in CI. {{shut}}. Give the job what the test needs and drop the gate, ${OPT_IN}`,
      both: `Wrong process, and never runs. ${WRONG_PROCESS} {{shut}}. ${ASK}, ${OPT_IN}`,
      hostGate: `This gate reads {{key}} on the test's host. ${ASK}, ${OPT_IN}`,
    },
  },
  create: (context) => reportFindings(context, findHostGates),
});
