import type { RuleName } from "#config/rules";
import { findEmptyChecks } from "./ci/empty.js";
import { findIgnoredFailures } from "./ci/ignored.js";
import { findUnrunTests } from "./ci/unrun.js";
import { findDriftedKeys } from "./drift/drifted.js";
import { findAmbiguousExceptions } from "./exceptions/ambiguous.js";
import { findStaleExceptions } from "./exceptions/stale.js";
import { findHostGates } from "./gates/host-gates.js";
import { findUnguardedRefusals } from "./guards/required.js";
import { findGuardFaults } from "./guards/shape.js";
import { findLeftoverKeys } from "./keys/leftover.js";
import { findRetypedKeys } from "./keys/retyped.js";
import { findUndeclaredKeys } from "./keys/undeclared.js";
import { findUnreadKeys } from "./keys/unread.js";
import { findParityGaps } from "./parity/gaps.js";
import { findUnboundPlaceholders } from "./parity/placeholders.js";
import { findUnsuppliedKeys } from "./supply/unsupplied.js";
import type { Check } from "./types.js";

/** The check behind each rule, for callers that must know where findings are before they lint. */
export const CHECKS: Record<RuleName, Check> = {
  "no-drifted-env-key": findDriftedKeys,
  "no-retyped-env-key": findRetypedKeys,
  "no-unsupplied-env-key": findUnsuppliedKeys,
  "no-leftover-env-key": findLeftoverKeys,
  "no-host-env-gate": findHostGates,
  "no-unrun-test": findUnrunTests,
  "no-ignored-failure": findIgnoredFailures,
  "no-empty-check": findEmptyChecks,
  "guard-decorator-shape": findGuardFaults,
  "backend-parity": findParityGaps,
  "no-unbound-placeholder": findUnboundPlaceholders,
  "no-ambiguous-exception": findAmbiguousExceptions,
  "no-stale-exception": findStaleExceptions,
  "no-unread-env-key": findUnreadKeys,
  "no-undeclared-env-key": findUndeclaredKeys,
  "require-guard": findUnguardedRefusals,
};
