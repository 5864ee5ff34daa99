// What a command leaves for later ones, in `$GITHUB_ENV` or in a dotenv file.
import { asAssignment, type ShellCommand } from "#formats/shell/commands";
import type { Place } from "#sources/facts";
import { lazy } from "#support/lazy";
import {
  CLOSED,
  envFile,
  type Environment,
  namesKey,
  opened,
  withDefaults,
  withMentions,
  withOverrides,
  withSettings,
} from "#tools/environment";
import { JOB_ENV_FILE } from "#tools/github-actions";
import { textOf } from "#tools/texts";
import { resolvePath, settingOf } from "./script.js";
import type { Script, Shell } from "./types.js";

const DOTENV = /(?:^|[./])env(?:\.[\w.-]+)?$/;
const EXPORTS = "a program writes to the job's environment";

export function followWrites(
  shell: Shell,
  script: Script,
  command: ShellCommand,
  place: Place,
): void {
  const { job } = shell;
  const [program = "", ...operands] = command.words.map(({ value }) => value);
  const isCopy = /^(?:cp|mv|ln)$/.test(program) && DOTENV.test(operands.at(-1) ?? "");
  const written = (): Environment =>
    writtenBy(shell, script, command, place, isCopy ? operands.at(-2) : undefined);
  if (command.outputs.some((file) => file.includes(JOB_ENV_FILE))) {
    const [before, after] = [job.environment, withOverrides(job.environment, written())];
    job.environment = command.conditional ? withDefaults(written(), before, true) : after;
  } else if (isCopy || command.outputs.some((file) => DOTENV.test(file))) {
    // Whether anything loads the file is not known.
    job.environment = withDefaults(job.environment, written(), true);
    shell.environment = withDefaults(shell.environment, written(), true);
  } else if (
    [...command.words, ...command.inputs].some(({ value }) => value.includes(JOB_ENV_FILE)) &&
    !/^(?:cat|echo|tee)$/.test(program)
  ) {
    job.environment = opened(job.environment, EXPORTS, place);
  }
}

/** A program may leave variables for the job's later steps. It is read only when a key is asked for. */
export function noteExports(shell: Shell, file: string, place: Place): void {
  noteExportsIn(shell, () => textOf(shell.registry, file), place);
}

export function noteExportsIn({ job }: Shell, code: () => string, place: Place): void {
  const exported = lazy((): ((key: string) => boolean) => {
    const text = code();
    if (text.includes(JOB_ENV_FILE) || /exportVariable\(\s*(?!["']\w+["'])/.test(text))
      return () => true;
    const mayWrite = /exportVariable|\.env["'`.]/.test(text.replaceAll("process.env.", ""));
    return (key) => mayWrite && namesKey(text, key);
  });
  job.environment = withDefaults(
    job.environment,
    opened(CLOSED, EXPORTS, place, (key) => exported()(key)),
  );
}

function writtenBy(
  shell: Shell,
  script: Script,
  command: ShellCommand,
  place: Place,
  copied?: string,
): Environment {
  const { registry } = shell;
  const [program, ...operands] = command.words;
  const isPrinted = /^(?:echo|printf)$/.test(program?.value ?? "");
  const assigned = isPrinted
    ? operands.flatMap((word) => asAssignment(word, script.text) ?? [])
    : [];
  if (assigned.length > 0 && !assigned.some(({ value }) => /\n|\\n|%s/.test(value)))
    return withSettings(
      CLOSED,
      assigned.map((assignment) => settingOf(script, assignment)),
    );
  const from = copied ?? (program?.value === "cat" ? operands[0]?.value : undefined);
  const file = from === undefined ? undefined : resolvePath(shell, from);
  if (file !== undefined && registry.has(file)) return envFile(registry, file);
  // A here-document, a line such as `NAME<<END`, or a format: the names are there to see.
  const showsNames =
    assigned.length > 0 ||
    command.inputs.some(({ value }) => /^\s*\w+=/m.test(value)) ||
    /["'\s]\w+<</.test(script.text) ||
    (isPrinted && operands.every(({ fixed }) => fixed));
  return showsNames
    ? withMentions(CLOSED, () => script.text, place)
    : opened(CLOSED, "a command writes variables that it computes", place);
}
