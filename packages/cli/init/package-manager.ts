import { fileURLToPath } from "node:url";
import { listsDependency } from "#fixes/setup/json-files";
import { PACKAGE_NAME, packageFile, VERSION } from "#support/product";
import type { SetupPlan } from "./plan-builder.js";

export interface PackageManager {
  add: string;
  /** The steps of a workflow that install what the lock file says. */
  steps: string[];
  /** Starts our command, and fails if it is not installed. A plain `npx` would fetch a package of that name. */
  livegate: string;
}

const NPX = "npx --no-install livegate";

export function packageManagerOf(plan: SetupPlan): PackageManager {
  if (plan.exists("pnpm-lock.yaml") || plan.exists("pnpm-workspace.yaml")) {
    const add = plan.exists("pnpm-workspace.yaml") ? "pnpm add -D -w" : "pnpm add -D";
    const steps = ["run: corepack enable && pnpm install --frozen-lockfile"];
    return { add, steps, livegate: "pnpm exec livegate" };
  }
  if (plan.exists("yarn.lock")) {
    const isBerry = plan.exists(".yarnrc.yml");
    // The command borrows ESLint's handling of disable comments, and Yarn does not install peers.
    const peer = listsDependency(plan.text("package.json") ?? "", "eslint") ? "" : " eslint";
    const hasWorkspaces = !isBerry && plan.text("package.json")?.includes('"workspaces"');
    return {
      add: `yarn add -D${hasWorkspaces ? " -W" : ""}${peer}`,
      steps: [
        `run: corepack enable && yarn install ${isBerry ? "--immutable" : "--frozen-lockfile"}`,
      ],
      livegate: isBerry ? "yarn run --binaries-only livegate" : NPX,
    };
  }
  if (plan.exists("bun.lock") || plan.exists("bun.lockb")) {
    const steps = ["uses: oven-sh/setup-bun@v2", "run: bun install --frozen-lockfile"];
    return { add: "bun add -d", steps, livegate: NPX };
  }
  const steps = [plan.exists("package-lock.json") ? "run: npm ci" : "run: npm install"];
  return { add: "npm install -D", steps, livegate: NPX };
}

/** The package is on no registry, so the line packs the copy that is running. */
export function planInstall(plan: SetupPlan, { add }: PackageManager): void {
  const manifest = plan.text("package.json");
  if (manifest === undefined || listsDependency(manifest, PACKAGE_NAME)) return;
  const folder = fileURLToPath(packageFile(".")).replace(/[\\/]$/, "");
  const word = /^[\w@+:./\\-]+$/.test(folder) ? folder : JSON.stringify(folder);
  plan.note("Install livegate before you commit, and commit the tarball too:", [
    `npm pack ${word} && ${add} ./${PACKAGE_NAME}-${VERSION}.tgz`,
  ]);
}
