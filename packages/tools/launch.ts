// What a tool is told of a command, and how it says what that starts.
import type { ShellWord } from "#formats/shell/commands";
import type { Runner } from "#languages/javascript/test-calls";
import type { Place } from "#sources/facts";
import { CLOSED, envFile, type Environment, opened, withOverrides } from "./environment.js";
import type { Package } from "./npm/packages.js";
import type { Repository } from "./repository.js";

export interface ProgramCall {
  repository: Repository;
  /** Without its folder, version or extension. */
  program: string;
  args: readonly ShellWord[];
  place: Place;
  /** Undefined once it is lost track of. */
  cwd: string | undefined;
  environment: Environment;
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
export type Launch = { cwd?: string; environment?: Environment } & (
  | { kind: "command"; words: readonly ShellWord[] }
  | { kind: "shell"; script: ShellWord }
  | { kind: "script"; owner: Package; name: string; args: readonly ShellWord[]; isTask?: true }
  | { kind: "file"; path: string; args: readonly ShellWord[] }
  /** `words` run in a container, with the environment of its Compose service or image under their own. */
  | {
      kind: "container";
      service?: string;
      image?: string;
      files: string[];
      words: readonly ShellWord[];
      mayTest?: Likelihood;
    }
  | { kind: "unknown"; reason: string; mayTest?: Likelihood; app?: App }
  | TestRun
);

export type Likelihood = "likely" | "possibly";

export interface TestRun {
  kind: "tests";
  runner: Runner;
  /** Where it is started. */
  cwd?: string;
  args: readonly string[];
  /** No test outside this folder is run. */
  folder: string;
  /** If present, only files that match one of these are run. */
  paths?: readonly string[];
  /** The configuration that its command names. */
  config?: string;
  /** Its command picks among the tests in a way that is not worked out. */
  isPartial?: true;
  /** The runner's own command is not used: a test file is run as a program, or another program wraps it. */
  isBare?: true;
}

const TEST_WORD = /(?<![a-z])(?:tests?|specs?|e2e|vitest|jest|mocha|playwright|cypress)(?![a-z])/i;
const OTHER_WORK =
  /^(?:run )?(?:pre|post)?(?:build|bundle|compile|lint|format|fmt|typecheck|type-check|types|tsc|generate|gen|codegen|clean|install|setup|prepare|release|publish|version|deploy|docs?|migrate|seed|db|start|serve|extract|upload|download|login|push|pull)(?![a-z])/i;

/** Whether a command, a job or a file is named as one that runs tests would be. */
export function speaksOfTests(text: string): boolean {
  return TEST_WORD.test(text);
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
  return {
    kind: "unknown",
    reason: `livegate does not know what ${program} runs`,
    mayTest: likelihoodOfTests([...words, program].join(" "), otherwise),
  };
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
