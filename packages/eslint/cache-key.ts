// `eslint --cache` skips a file whose text and configuration are unchanged, though another file
// may have changed its findings. So the settings carry a digest of what the rules would report.
//
// Settings are not told what ESLint is about to lint. The digest covers the working folder's
// project, and every other one that a rule has met in a run from this folder.
import { createHash, randomUUID } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { CHECKS } from "#checks/all";
import { isConfigFile } from "#config/defaults";
import type { RuleName } from "#config/rules";
import { freshProject, onEachRoot, rootSetting } from "#rules/support/projects";
import { loadAnswer, saveAnswer } from "#sources/cache";
import { findRoot, realPath } from "#sources/find-root";
import { baseName, folderOf, foldersAbove } from "#support/paths";
import { acceptedByRules } from "#suppressions/in-rules";
import { ESLINT_CONFIGS } from "#tools/linters";

/** Its findings follow from the file's own text, which ESLint already watches. */
const SELF_CONTAINED: RuleName = "require-guard";
const TOPIC = "eslint-roots";

/** The value of `settings.livegate`. ESLint calls `toJSON` only to cache or print a configuration. */
export function cacheKeySettings(rules: readonly RuleName[]): object {
  return {
    toJSON(this: unknown) {
      const cwd = process.cwd();
      const given = rootSetting(this);
      const expected = expectedRoots(cwd, given);
      const others = (): string[] =>
        ((loadAnswer(cwd, TOPIC, cwd) ?? []) as string[]).filter((root) => fs.existsSync(root));
      onEachRoot((root) => {
        if (expected.includes(root) || others().includes(root)) return;
        saveAnswer(cwd, TOPIC, cwd, [...others(), root].sort());
      });
      const digests = [...expected, ...others()].map((root) => digestOf(root, rules));
      // With nothing known, nothing that is cached may be used.
      return { root: given, digests: digests.length > 0 ? digests : randomUUID() };
    },
  };
}

function expectedRoots(cwd: string, given: string | undefined): string[] {
  if (given !== undefined && path.isAbsolute(given)) return [realPath(given)];
  const isConfigured = [cwd, ...foldersAbove(cwd)].some((folder) =>
    ESLINT_CONFIGS.some((name) => fs.existsSync(path.join(folder, name))),
  );
  if (!isConfigured) return [];
  if (given !== undefined) return [realPath(given)];
  const root = realPath(findRoot(cwd) ?? cwd);
  const nested = freshProject(root).project.registry.files.filter(
    (file) => file.includes("/") && isConfigFile(baseName(file)),
  );
  return [root, ...nested.map((file) => path.join(root, folderOf(file)))];
}

function digestOf(root: string, rules: readonly RuleName[]): string {
  const { project, known } = freshProject(root);
  const { registry, configError } = project;
  const digest = createHash("sha1").update(
    JSON.stringify([configError?.message, registry.config.rules, acceptedByRules(registry)]),
  );
  const turnedOn = Object.keys(registry.config.rules) as RuleName[];
  const checked = [...new Set([...rules, ...turnedOn])].filter((rule) => rule !== SELF_CONTAINED);
  for (const file of registry.files) {
    for (const rule of checked) {
      // Without their own offsets, so that an edit above a finding keeps the cache.
      for (const { messageId, data } of known.findingsOf(CHECKS[rule], file)) {
        digest.update(JSON.stringify([file, rule, messageId, data]));
      }
    }
  }
  return digest.digest("hex");
}
