import { findHostGates } from "#checks/gates/host-gates";
import { createRule } from "./support/create-rule.js";
import { reportFindings } from "./support/report-findings.js";

const SKIPPED =
  "This test is skipped in every CI run, so it can never fail. It depends on {{keys}}";
const ASK = "Ask the instance under test with defineGate";
const OPT_IN = "If that is deliberate, list {{key}} under gates.optIn.";

export default createRule({
  name: "no-host-env-gate",
  meta: {
    type: "problem",
    docs: {
      description: "Disallow tests that never run, or are gated on the wrong process's environment",
    },
    schema: [],
    messages: {
      removed: `${SKIPPED}: {{given}} sets {{key}}, but {{tool}} does not pass it on. List it at {{list}}.`,
      otherStep: `${SKIPPED}: {{given}} sets {{key}} only for another step or command than the test run at {{step}}. Set it for that run too, or for the whole job.`,
      otherName: `${SKIPPED}: the job that runs it sets {{name}} at {{given}}, which nothing reads. Rename that to {{key}}.`,
      otherValue: `${SKIPPED}: {{given}} sets {{key}}, but to a value that skips the test. Give it the value that the test asks for. ${OPT_IN}`,
      hollow:
        "The CI step at {{step}} passes without running a test: all that it selects are skipped, this one because of {{keys}}. Give the step what its tests need, or remove it.",
      wrongProcess: `This test is skipped or run by {{keys}} in its own environment, but {{key}} is read at {{read}} by {{instance}}, which has another. So it may be skipped when it could run, or run when it cannot pass. ${ASK}.`,
      neverSet: `${SKIPPED}, and no job that runs it is given what it needs (see {{step}}). Set that in a job.{{also}} ${OPT_IN}`,
      shutByValue: `${SKIPPED}, and {{given}} sets {{key}} to a value that skips it. Run it in a job without that.{{also}} ${OPT_IN}`,
      shutByCi: `${SKIPPED}, and {{provider}} sets {{key}} in every job (see {{step}}). Give the job what the test needs, and drop the condition.{{also}} ${OPT_IN}`,
      noJob: `This test never runs, so it can never fail. It depends on {{keys}}: {{ci}}nothing in the repository sets what it needs. Run it in a CI job that does.{{also}} ${OPT_IN}`,
      hostGate: `Whether this test runs depends on {{keys}} on the machine that runs it, and a skipped test passes. ${ASK}. ${OPT_IN}`,
    },
  },
  create: (context) => reportFindings(context, findHostGates),
});
