import type { RuleName } from "#config/rules";
import backendParity from "../backend-parity.js";
import guardDecoratorShape from "../guard-decorator-shape.js";
import noAmbiguousException from "../no-ambiguous-exception.js";
import noDriftedEnvKey from "../no-drifted-env-key.js";
import noEmptyCheck from "../no-empty-check.js";
import noHostEnvGate from "../no-host-env-gate.js";
import noIgnoredFailure from "../no-ignored-failure.js";
import noLeftoverEnvKey from "../no-leftover-env-key.js";
import noRetypedEnvKey from "../no-retyped-env-key.js";
import noStaleException from "../no-stale-exception.js";
import noUnboundPlaceholder from "../no-unbound-placeholder.js";
import noUndeclaredEnvKey from "../no-undeclared-env-key.js";
import noUnreadEnvKey from "../no-unread-env-key.js";
import noUnrunTest from "../no-unrun-test.js";
import noUnsuppliedEnvKey from "../no-unsupplied-env-key.js";
import requireGuard from "../require-guard.js";
import type { Rule } from "./create-rule.js";

export const RULES: Record<RuleName, Rule> = {
  "no-drifted-env-key": noDriftedEnvKey,
  "no-retyped-env-key": noRetypedEnvKey,
  "no-unsupplied-env-key": noUnsuppliedEnvKey,
  "no-leftover-env-key": noLeftoverEnvKey,
  "no-host-env-gate": noHostEnvGate,
  "no-unrun-test": noUnrunTest,
  "no-ignored-failure": noIgnoredFailure,
  "no-empty-check": noEmptyCheck,
  "guard-decorator-shape": guardDecoratorShape,
  "backend-parity": backendParity,
  "no-unbound-placeholder": noUnboundPlaceholder,
  "no-ambiguous-exception": noAmbiguousException,
  "no-stale-exception": noStaleException,
  "no-unread-env-key": noUnreadEnvKey,
  "no-undeclared-env-key": noUndeclaredEnvKey,
  "require-guard": requireGuard,
};
