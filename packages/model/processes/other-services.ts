// CI services whose files are not followed. They also keep variables in their own settings.
import { startOfFile } from "#sources/facts";
import { lazy } from "#support/lazy";
import { looksLikeSwitch } from "#tools/host-facts";
import { allPackages } from "#tools/npm/packages";
import type { Registry } from "../registry.js";
import { type Environment, UNKNOWN, UNSET, withMentions } from "./environment.js";
import { withOtherLaunchers } from "./other-launchers.js";
import type { Run } from "./runs.js";
import { scriptTextOf } from "./workspace.js";

const FOLDER =
  /^\.(?:circleci|buildkite|woodpecker|evergreen|semaphore|teamcity|tekton|harness|kokoro|cloudbuild|pipelines|ado|azure[-_/]?(?:pipelines|devops)|(?:forgejo|gitea)\/workflows)\//;
const FILE =
  /^(?:(?:\.travis|\.drone|\.woodpecker|\.evergreen.*|bitbucket-pipelines|\.?appveyor|buildspec.*|cloudbuild.*|codefresh|\.cirrus|(?:.*\/)?\.?azure-pipelines.*)\.ya?ml|(?:[^/]+\/)?Jenkinsfile[^/]*)$/;

export function isOfOtherService(file: string): boolean {
  return FOLDER.test(file) || FILE.test(file);
}

/** One run that stands for all of them. Only a switch that nothing names is taken to be unset. */
export function runsOfOtherServices(registry: Registry, files: readonly string[]): Run[] {
  const file = files.find((each) => /\.ya?ml$|Jenkinsfile/.test(each)) ?? files[0];
  if (file === undefined) return [];
  const at = startOfFile(file);
  const provided: Environment = (key) => (looksLikeSwitch(key) ? UNSET : UNKNOWN);
  // Any package script may be what they run.
  const text = lazy(() =>
    [
      ...files.map((each) => registry.text(each)),
      ...allPackages(registry).map(scriptTextOf),
    ].join(),
  );
  const environment = withMentions(withOtherLaunchers(registry, provided), text);
  return [{ folder: "", at, environment }];
}
