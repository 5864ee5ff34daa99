// Programs whose exit status is a verdict on the code.
import { isWithin } from "#support/paths";
import type { Launch, ProgramCall } from "./launch.js";
import { workspaceOf } from "./npm/members.js";
import { packageAround } from "./npm/workspaces.js";
import { readOptions } from "./options.js";
import { sameFor, type Tool } from "./types.js";
import { onlyReferences } from "./typescript/tsconfig.js";

/** With one of these, a checker does some other job. */
const NO_VERDICT =
  /^(?:--(?:fix|fix-only|write|apply|apply-unsafe|watch|version|help|init|showConfig|print-config|listFilesOnly|exit-zero|no-exit-code|collect-only|noCheck)|-w|-v)(?:=|$)/;
/** A check of another language, as a whole command. */
const OTHER_CHECK =
  /^(mypy|pyright|flake8|pylint|ruff check|(?:dotnet|flutter|swift|go|cargo|mvn|gradle) test|go vet|cargo (?:clippy|nextest)|golangci-lint run)(?: |$)/;

export const checkers: Tool = {
  name: "a linter",
  programs: {
    ...sameFor("eslint xo oxlint stylelint knip shellcheck svelte-check", checkIf(/^/)),
    ...sameFor("mypy pyright flake8 pylint golangci-lint", otherCheck),
    ...sameFor("tsc tsgo vue-tsc", readTsc),
    ...sameFor("prettier oxfmt", checkIf(/(?:^| )(?:--check|-c|--list-different)(?: |$)/)),
    biome: checkIf(/^(?:check|ci|lint|format)\b/),
  },
};

/** The check that a command of another language's tools is, if it is one. */
export function otherCheck({ program, args }: ProgramCall): Launch[] {
  const words = args.map(({ value }) => value);
  const name = OTHER_CHECK.exec([program, ...words].join(" "))?.[1];
  const isOtherJob = words.some((word) => word !== "-v" && NO_VERDICT.test(word));
  return name === undefined || isOtherJob ? [] : [{ kind: "check", name }];
}

function checkIf(usage: RegExp): (call: ProgramCall) => Launch[] {
  return ({ program, args }) => {
    const words = args.map(({ value }) => value);
    const isCheck = usage.test(words.join(" ")) && !words.some((word) => NO_VERDICT.test(word));
    return isCheck ? [{ kind: "check", name: program }] : [];
  };
}

function readTsc(call: ProgramCall): Launch[] {
  const { repository, program, resolve } = call;
  const options = readOptions(call.args, ["-p", "--project", "--pretty", "--incremental"]);
  const checks = checkIf(/^/)(call);
  if (checks.length === 0 || options.has("-b", "--build") || options.rest.length > 0) return checks;
  const named = options.values("-p", "--project").at(-1);
  const path = resolve(named ?? ".");
  const config =
    path === undefined ? undefined : onlyReferences(repository, path, named === undefined);
  const owner = packageAround(repository, call.cwd ?? "");
  // A package that is no part of the workspace is used from some other place.
  const isApart = owner && !isWithin(owner.folder, config ?? "") && !workspaceOf(repository, owner);
  if (config === undefined || isApart) return checks;
  const canBuild = !options.hasOtherThan("--noEmit", "--pretty", "--incremental");
  return [{ kind: "nothing", why: { cause: "onlyReferences", task: program, config, canBuild } }];
}
