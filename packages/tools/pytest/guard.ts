import { fileURLToPath } from "node:url";
import { packageFile } from "#support/product";
import { coldSession } from "../guard-run/session.js";
import type { GuardAdapter } from "../guard-run/types.js";

export const pytestGuards: GuardAdapter = {
  open: ({ program, folder, env }, launcher) =>
    coldSession(launcher, (_, planFile) => ({
      program,
      args: [fileURLToPath(packageFile("dist/packages/tools/pytest/launcher")), planFile],
      folder,
      // The environment is shared with the original, so no run may leave bytecode in it.
      env: { ...env, PYTHONDONTWRITEBYTECODE: "1" },
    })),
  isolation: "none",
  timeoutMessage: /^Failed: Timeout /,
  workerVariables: ["PYTEST_CURRENT_TEST", "PYTEST_XDIST_WORKER"],
};
