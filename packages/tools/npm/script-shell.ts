// How the project's package manager runs a script.
import { PLAIN_SH, type ShellMode } from "#formats/shell/modes";
import type { Repository } from "../repository.js";

const SETTINGS_FILES = [".npmrc", ".yarnrc", "pnpm-workspace.yaml", "bunfig.toml"];

/** Yarn 2 and later run no `pre` or `post` script. */
export function runsHooks(repository: Repository): boolean {
  return !repository.has(".yarnrc.yml");
}

export function scriptMode(repository: Repository): ShellMode {
  const settings = repository.saved.memo(managerSettings);
  if (settings.includes("scriptshell")) return { dialect: "unknown" };
  // These have a shell of their own, which is alike but for `**`.
  const isEmulated = !runsHooks(repository) || /shell(?:emulator|\s*=\s*"bun")/.test(settings);
  return isEmulated ? { ...PLAIN_SH, globstar: true } : PLAIN_SH;
}

/** The text of its settings in lower case and without dashes, as each file spells a name its own way. */
export function managerSettings(repository: Repository): string {
  const texts = SETTINGS_FILES.map((file) => repository.text(file) ?? "");
  return texts.join("\n").replace(/#.*|-/g, "").toLowerCase();
}
