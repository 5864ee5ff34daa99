// What a tool is told of a command, and how it says what that starts.
import type { ShellWord } from "#formats/shell/commands";
import type { ShellMode } from "#formats/shell/modes";
import type { Runner } from "#languages/facts/names";
import type { Place } from "#sources/facts";
import type { Offsets } from "#support/offsets";
import { CLOSED, envFile, type Environment, opened, withOverrides } from "./environment.js";
import type { Package } from "./npm/packages.js";
import type { Repository } from "./repository.js";
import type { Selector } from "./selection/verdicts.js";

export interface ProgramCall {
  repository: Repository;
  /** Without its folder, version or extension. */
  program: string;
  args: readonly ShellWord[];
  place: Place;
  /** Undefined once it is lost track of. */
  cwd: string | undefined;
  environment: Environment;
  /** Of the shell that starts it. */
  mode: ShellMode;
  /** The project path that an argument means. Undefined if it is computed or leaves the project. */
  resolve: (written: string) => string | undefined;
  mayHold?: MayHold;
}

/**
 * Whether a file that is not committed may be there all the same. One that is looked for by habit,
 * as frameworks look for `.env`, is less likely than one that is asked for.
 */
export type MayHold = (file: string, isHabit?: boolean) => boolean;

/** What is known of a framework's or a bundler's work on the project in its folder. */
export interface App {
  /** The files that it is sure to run. */
  entries: readonly string[];
  /** It makes a bundle, with the values of the keys that start so. */
  inlines?: string;
}

/** One thing that a command starts. It has the command's folder and environment, unless it says otherwise. */
export type Launch = {
  cwd?: string;
  environment?: Environment;
  /** Why it may not be started after all, such as a filter that is computed. */
  doubt?: string;
} & (
  | { kind: "command"; words: readonly ShellWord[] }
  | { kind: "shell"; script: ShellWord; mode: ShellMode }
  | {
      kind: "script";
      owner: Package;
      name: string;
      args: readonly ShellWord[];
      isTask?: true;
      isSpare?: boolean;
    }
  /** A target of a task file. Each of its lines has a shell of its own. */
  | { kind: "task"; name: string; place: Place; lines: readonly TaskLine[] }
  /** `mode` is there if the command names the shell that runs it, and `file` if it names a module. */
  | { kind: "file"; path: string; file?: string; args: readonly ShellWord[]; mode?: ShellMode }
  /** A type checker, a linter or another language's test runner. */
  | { kind: "check"; name: string }
  /** It passes, and does nothing. */
  | { kind: "nothing"; why: Emptiness }
  /** A package that the command leaves out by name. */
  | { kind: "leftOut"; owner: Package }
  /** `words` run in a container, with the environment of its Compose service or image under their own. */
  | {
      kind: "container";
      service?: string;
      image?: string;
      files: string[];
      words: readonly ShellWord[];
      mayTest?: Likelihood;
    }
  | { kind: "unknown"; reason: string; mayTest?: Likelihood; app?: App; isPython?: true }
  | TestRun
);

/** `text` is what the task's file spells in this range, with its variables filled in. */
export interface TaskLine extends Offsets {
  file: string;
  text: string;
  mode: ShellMode;
  /** Its failure is ignored on purpose. */
  isOptional?: boolean;
}

/** `task` is the script or program that was asked for. */
export type Emptiness = { task: string } & (
  | { cause: "noPackage"; filter: string; nearest?: string }
  | { cause: "noScript" }
  | { cause: "onlyReferences"; config: string; canBuild: boolean }
);

/** `opaque`: nothing says that it runs tests, but it is of a kind that often does, and cannot be looked into. */
export type Likelihood = "likely" | "opaque" | "possibly";

export interface TestRun {
  kind: "tests";
  runner: Runner;
  /** Where it is started. */
  cwd?: string;
  args: readonly string[];
  /** The package that it is started in, or the whole project if its arguments lead out of that. */
  folder: string;
  selects: Selector;
  /** The files, folders or parts of names that its command limits it to. */
  filters: readonly string[];
  /** The command that writes the first of them, if another hands it on. */
  filteredAt?: Place;
  /** The configuration that its command names. */
  config?: string;
  /** Its command tells it to pass if it finds no test. */
  passesEmpty?: boolean;
  /** It watches files or opens a window, and gives no result. */
  isInteractive?: boolean;
  /** The runner's own command is not used: a test file is run as a program, or another program wraps it. */
  isBare?: true;
}

const TEST_WORD =
  /(?<![a-z])(?:tests?|specs?|e2e|pytest|tox|nox|vitest|jest|mocha|playwright|cypress)(?![a-z])/i;
const STARTS_TESTS =
  /^(?:\w+=\S* )*(?:npm|pnpm|yarn|bun|npx|node|make|turbo|nx|pytest|python3?|uv|poetry|tox|vitest|jest|mocha|playwright|cypress)(?: |$)/;
const CHECK_WORD =
  /(?<![a-z])(?:ci|verify|validate|types|tsc|(?:es|style)?lint|(?:type)?checks?)(?![a-z])/i;
const CHANGES_FILES = /(?<![a-z])(?:fix|write|update|watch|dev|generate|gen|build)(?![a-z])/i;
const OTHER_WORK =
  /^(?:run )?(?:pre|post)?(?:build|bundle|compile|lint|format|fmt|typecheck|type-check|types|tsc|generate|gen|codegen|clean|install|setup|prepare|release|publish|version|deploy|docs?|migrate|seed|db|start|serve|extract|upload|download|login|push|pull)(?![a-z])/i;

/** Whether a command, a job or a file is named as one that runs tests would be. */
export function speaksOfTests(text: string): boolean {
  return TEST_WORD.test(text);
}

/** Whether a script is named as one that tests, lints or checks types would be. */
export function speaksOfChecks(name: string): boolean {
  return (TEST_WORD.test(name) || CHECK_WORD.test(name)) && !CHANGES_FILES.test(name);
}

/** Going by the name of a task or a subcommand. One that builds or releases runs none. */
export function likelihoodOfTests(
  name: string,
  otherwise: Likelihood = "possibly",
): Likelihood | undefined {
  if (speaksOfTests(name)) return "likely";
  return OTHER_WORK.test(name) ? undefined : otherwise;
}

export function unknownLaunch(
  { program, args }: ProgramCall,
  otherwise?: Likelihood,
): Extract<Launch, { kind: "unknown" }> {
  const words = args
    .map(({ value }) => value)
    .filter((word) => speaksOfTests(word) || !word.startsWith("-"));
  // A whole command that comes from a matrix or an input, and is not one of a few quoted ones.
  const isComputed = /^\$\{\{\s*(?!secrets|github)[^']*$/.test(program);
  const mayTest = likelihoodOfTests(
    [...words, program].join(" "),
    isComputed ? "likely" : otherwise,
  );
  // Anywhere else, a word such as `test` is more often in the name of a folder or a database.
  const isNamed =
    /^(?:test|e2e)(?::|$)/.test(words[0] ?? "") ||
    /^[a-z-]*(?:vitest|jest|mocha|playwright|cypress)/.test(program) ||
    words.some((word) => STARTS_TESTS.test(word));
  return {
    kind: "unknown",
    reason: isComputed ? "a command is computed" : `livegate does not know what ${program} runs`,
    mayTest: mayTest === "likely" && !isNamed && !isComputed && !otherwise ? "opaque" : mayTest,
  };
}

/** A task that is not followed. One that is named for no check may still start tests. */
export function unknownTask(call: ProgramCall, args: readonly ShellWord[]): Launch {
  const isCheck = args.some(
    ({ value, fixed }, index) => speaksOfChecks(value) || (index === 0 && !fixed),
  );
  return unknownLaunch({ ...call, args }, isCheck ? "likely" : "opaque");
}

/** A program that is not known, and has a command after `--`, is taken to run that with anything set. */
export function wrappedLaunch({
  program,
  args,
  environment,
  place,
}: ProgramCall): Launch | undefined {
  const words = args.slice(args.findIndex(({ value }) => value === "--") + 1 || Infinity);
  const reason = `livegate does not know what ${program} sets`;
  return STARTS_TESTS.test(words[0]?.value ?? "") && !words[0]?.value.includes(" ")
    ? { kind: "command", words, environment: opened(environment, reason, place) }
    : undefined;
}

/** What these env files give, the last one winning. */
export function envFilesOf(
  call: Pick<ProgramCall, "repository" | "place" | "resolve" | "mayHold">,
  paths: readonly string[],
  isHabit = false,
): Environment {
  return paths.reduce((base, written) => {
    const file = call.resolve(written);
    if (file === undefined)
      return opened(base, "it loads an env file by a computed path", call.place);
    if (call.repository.has(file)) return withOverrides(base, envFile(call.repository, file));
    return call.mayHold?.(file, isHabit)
      ? opened(base, `it loads ${file}, which is not committed`, call.place)
      : base;
  }, CLOSED);
}

/** Whether it has to be reckoned with as something that starts tests, and gives them keys. */
export function isSuspected(likelihood: Likelihood | undefined): boolean {
  return likelihood === "likely" || likelihood === "opaque";
}
