import { addPresets } from "#fixes/setup/eslint-config";
import {
  listsDependency,
  OXLINT_SETTINGS,
  withCheckScript,
  withOxlintPlugin,
} from "#fixes/setup/json-files";
import { applyEdits } from "#support/edits";
import { baseName } from "#support/paths";
import { PACKAGE_NAME } from "#support/product";
import { ESLINT_CONFIGS, LEGACY_ESLINT_CONFIG, OXLINT_CONFIGS } from "#tools/linters";
import type { SetupPlan } from "./plan-builder.js";

const BY_HAND = [
  `import livegate from "${PACKAGE_NAME}";`,
  "",
  "export default [/* your configuration */, livegate.configs.recommended, livegate.configs.deployment];",
];

export function planLinter(plan: SetupPlan): void {
  const { registry } = plan;
  const manifest = plan.text("package.json");
  const eslint = ESLINT_CONFIGS.find((file) => plan.exists(file));
  const oxlint = OXLINT_CONFIGS.find((file) => plan.exists(file));
  if (eslint) {
    const tree = registry.tree(eslint);
    const edits = tree && addPresets(tree);
    if (edits) plan.write(eslint, applyEdits(tree.text, edits));
    else plan.note(`${eslint} cannot be extended safely. Add both presets by hand:`, BY_HAND);
  } else if (oxlint ?? listsDependency(manifest ?? "{}", "oxlint")) {
    const file = oxlint ?? ".oxlintrc.json";
    const before = oxlint && registry.text(oxlint);
    const after = withOxlintPlugin(oxlint ? (before ?? "") : "{}\n");
    if (after !== undefined) plan.write(file, after);
    else {
      const settings = JSON.stringify(OXLINT_SETTINGS, undefined, 2).split("\n");
      plan.note(`${file} cannot be extended safely. Add these by hand:`, settings);
    }
  } else {
    const nested = registry.files.find((file) => ESLINT_CONFIGS.includes(baseName(file)));
    const legacy = registry.files.find((file) => LEGACY_ESLINT_CONFIG.test(file));
    if (nested) {
      const heading = `ESLint is configured below the root, as in ${nested}. The command covers every package. To see findings in ESLint too, add to each configuration:`;
      plan.note(heading, BY_HAND);
    } else if (legacy) {
      plan.note(
        `${legacy} is not a flat configuration, which the plugin needs. The command works without one.`,
      );
    } else if (["biome.json", "biome.jsonc"].some((file) => plan.exists(file))) {
      plan.note("Biome stays as it is. livegate runs beside it, as a command and in your editor.");
    }
  }

  // Only ESLint can be given every file, so without it the command has to run too.
  if (!eslint && manifest !== undefined) {
    plan.write("package.json", withCheckScript(manifest) ?? manifest);
  }
}
