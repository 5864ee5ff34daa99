import fs from "node:fs";
import path from "node:path";
import { whyNoGroup } from "#checks/parity/propose";
import { proposalsFor } from "#checks/proposals";
import { CONFIG_FILES } from "#config/defaults";
import { addPresets } from "#fixes/setup/eslint-config";
import {
  listsDependency,
  OXLINT_SETTINGS,
  withCheckScript,
  withOxlintPlugin,
} from "#fixes/setup/json-files";
import type { Registry } from "#model/registry";
import { applyEdits } from "#support/edits";
import { baseName } from "#support/paths";
import { PACKAGE_NAME } from "#support/product";
import { ESLINT_CONFIGS, LEGACY_ESLINT_CONFIG, OXLINT_CONFIGS } from "#tools/linters";
import { configWithProposals, proposalLines } from "./proposals.js";

export interface FileChange {
  file: string;
  /** Undefined for a new file. */
  before: string | undefined;
  after: string;
}

export interface SetupPlan {
  changes: FileChange[];
  /** What is left for the user to do, each as a paragraph's lines. */
  notes: string[][];
}

const INSTALLERS = [
  ["pnpm-workspace.yaml", "pnpm add -D -w"],
  ["pnpm-lock.yaml", "pnpm add -D"],
  ["yarn.lock", "yarn add -D"],
  ["bun.lock", "bun add -d"],
  ["bun.lockb", "bun add -d"],
] as const;

const BY_HAND = [
  `import livegate from "${PACKAGE_NAME}";`,
  "",
  "export default [/* your configuration */, livegate.configs.recommended, livegate.configs.deployment];",
];

/** Works out what `init` would change, and touches nothing. */
export function planSetup(registry: Registry): SetupPlan {
  const plan: SetupPlan = { changes: [], notes: [] };
  const exists = (file: string): boolean => fs.existsSync(path.join(registry.root, file));
  const manifest = registry.text("package.json");
  const note = (heading: string, lines: readonly string[] = []): void => {
    plan.notes.push([
      heading,
      ...(lines.length > 0 ? [""] : []),
      ...lines.map((line) => line && `  ${line}`),
    ]);
  };
  const change = (file: string, before: string | undefined, after: string): void => {
    if (after !== before) plan.changes.push({ file, before, after });
  };

  if (manifest !== undefined && !listsDependency(manifest, PACKAGE_NAME)) {
    const installer = INSTALLERS.find(([file]) => exists(file))?.[1] ?? "npm install -D";
    // The command runs on ESLint too, and Yarn does not install peers.
    const peer = listsDependency(manifest, "eslint") ? "" : "eslint ";
    note(`Install the package: ${installer} ${peer}${PACKAGE_NAME}`);
  }

  const eslint = ESLINT_CONFIGS.find(exists);
  const oxlint = OXLINT_CONFIGS.find(exists);
  if (eslint) {
    const tree = registry.tree(eslint);
    const edits = tree && addPresets(tree);
    if (edits) change(eslint, tree.text, applyEdits(tree.text, edits));
    else note(`${eslint} cannot be extended safely. Add both presets by hand:`, BY_HAND);
  } else if (oxlint ?? listsDependency(manifest ?? "{}", "oxlint")) {
    const file = oxlint ?? ".oxlintrc.json";
    const before = oxlint && registry.text(oxlint);
    const after = withOxlintPlugin(oxlint ? (before ?? "") : "{}\n");
    if (after !== undefined) change(file, before, after);
    else {
      const settings = JSON.stringify(OXLINT_SETTINGS, undefined, 2).split("\n");
      note(`${file} cannot be extended safely. Add these by hand:`, settings);
    }
  } else {
    const nested = registry.files.find((file) => ESLINT_CONFIGS.includes(baseName(file)));
    const legacy = registry.files.find((file) => LEGACY_ESLINT_CONFIG.test(file));
    if (nested) {
      const heading = `ESLint is configured below the root, as in ${nested}. The command covers every package. To see findings in ESLint too, add to each configuration:`;
      note(heading, BY_HAND);
    } else if (legacy) {
      note(
        `${legacy} is not a flat configuration, which the plugin needs. The command works without one.`,
      );
    }
  }

  // Only ESLint can be given every file, so without it the command has to run too.
  if (!eslint && manifest !== undefined) {
    change("package.json", manifest, withCheckScript(manifest) ?? manifest);
  }

  const proposed = proposalsFor(registry);
  const proposals = proposalLines(proposed);
  const { file, parity } = registry.config;
  if (parity.length + proposed.parity.size === 0)
    note(`No parity group is proposed: ${whyNoGroup(registry)}.`);
  if (proposals.length > 0 && file === undefined) {
    change(CONFIG_FILES[0], undefined, configWithProposals(proposals));
    note(`The proposals in ${CONFIG_FILES[0]} are comments. Uncomment those that are right.`);
  } else if (proposals.length > 0) {
    note(`You may want these in ${file}:`, proposals);
  }
  return plan;
}
