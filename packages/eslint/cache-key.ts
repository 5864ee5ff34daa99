// `eslint --cache` skips a file whose text and configuration are unchanged, though another file
// may have changed its findings. So the settings carry a digest of what the rules would report.
import { createHash } from "node:crypto";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { CHECKS } from "#checks/all";
import { isConfigFile } from "#config/defaults";
import type { RuleName } from "#config/rules";
import { freshProject, rootSetting } from "#rules/support/projects";
import { findRoot, realPath } from "#sources/find-root";
import { baseName, folderOf } from "#support/paths";
import { acceptedByRules } from "#suppressions/in-rules";

/** Its findings follow from the file's own text, which ESLint already watches. */
const SELF_CONTAINED: RuleName = "require-guard";

/** The value of `settings.livegate`. ESLint calls `toJSON` only to cache or print a configuration. */
export function cacheKeySettings(rules: readonly RuleName[]): object {
  const folder = eslintConfigFolder() ?? process.cwd();
  return {
    toJSON(this: unknown) {
      const given = rootSetting(this);
      const root = realPath(
        given === undefined ? (findRoot(folder) ?? folder) : path.resolve(folder, given),
      );
      return { root: given, digest: digestOf(root, rules, given === undefined) };
    },
  };
}

/** ESLint does not tell settings where it runs, but its configuration file is our caller. */
function eslintConfigFolder(): string | undefined {
  const caller = /(?:\(|at (?:async )?)([^(\n]*eslint\.config\.[cm]?[jt]s)\b/.exec(
    new Error().stack ?? "",
  )?.[1];
  if (caller === undefined) return undefined;
  return path.dirname(caller.startsWith("file:") ? fileURLToPath(caller) : caller);
}

function digestOf(root: string, rules: readonly RuleName[], withNested: boolean): string {
  const { registry, configError } = freshProject(root);
  const digest = createHash("sha1").update(
    JSON.stringify([configError?.message, registry.config.rules, acceptedByRules(registry)]),
  );
  const turnedOn = Object.keys(registry.config.rules) as RuleName[];
  const checked = [...new Set([...rules, ...turnedOn])].filter((rule) => rule !== SELF_CONTAINED);
  for (const file of registry.files) {
    for (const rule of checked) {
      // Without their own offsets, so that an edit above a finding keeps the cache.
      for (const { messageId, data } of CHECKS[rule](registry, file)) {
        digest.update(JSON.stringify([file, rule, messageId, data]));
      }
    }
    if (withNested && file.includes("/") && isConfigFile(baseName(file))) {
      digest.update(digestOf(path.join(root, folderOf(file)), rules, false));
    }
  }
  return digest.digest("hex");
}
