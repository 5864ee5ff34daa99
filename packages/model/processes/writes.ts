import { asAssignment, type ShellCommand } from "#formats/shell/commands";
import {
  ANYTHING,
  envFile,
  type Environment,
  UNSET,
  withDefaults,
  withMentions,
  withSettings,
} from "./environment.js";
import { type Script, settingOf, type Shell } from "./shell.js";
import { joinPath } from "./workspace.js";

/** What a command leaves for later ones, in `$GITHUB_ENV` or in a dotenv file. */
export function followWrites(shell: Shell, script: Script, command: ShellCommand): void {
  const { job } = shell;
  const [program, ...operands] = command.words.map(({ value }) => value);
  const isDotenv = (file: string): boolean => /(?:^|[./])env(?:\.[\w.-]+)?$/.test(file);
  const isCopy = /^(?:cp|mv|ln)$/.test(program ?? "") && isDotenv(operands.at(-1) ?? "");
  const toJob = command.outputs.some((file) => file.includes("GITHUB_ENV"));
  if (!toJob && !isCopy && !command.outputs.some(isDotenv)) return;

  const written = writtenBy(shell, script, command, isCopy ? operands.at(-2) : undefined);
  if (toJob) {
    const before = job.environment;
    const maybe = command.conditional;
    job.environment = (key) => {
      const supplies = written(key);
      if (supplies.every(({ state }) => state === "unset")) return before(key);
      return maybe ? [...supplies, ...before(key)] : supplies;
    };
  } else {
    // Whether anything loads the file is not known.
    job.environment = withDefaults(job.environment, written, true);
    shell.environment = withDefaults(shell.environment, written, true);
  }
}

function writtenBy(
  shell: Shell,
  script: Script,
  command: ShellCommand,
  copied?: string,
): Environment {
  const { registry } = shell.job;
  const nothing: Environment = () => UNSET;
  const named = withMentions(nothing, () => script.text);
  const [program, ...operands] = command.words;
  const isPrinted = /^(?:echo|printf)$/.test(program?.value ?? "");
  const assigned = isPrinted
    ? operands.flatMap((word) => asAssignment(word, script.text) ?? [])
    : [];
  if (assigned.length > 0 && !assigned.some(({ value }) => /\n|\\n|%s/.test(value))) {
    return withSettings(
      nothing,
      assigned.map((assignment) => settingOf(script, assignment)),
    );
  }
  const from = copied ?? (program?.value === "cat" ? operands[0]?.value : undefined);
  const file = from === undefined ? undefined : joinPath(shell.cwd, from);
  if (file !== undefined && registry.has(file)) return envFile(registry, file);
  // A here-document, a line such as `NAME<<END`, or a format: the names are there to see.
  const showsNames =
    assigned.length > 0 ||
    command.inputs.some(({ value }) => /^\s*\w+=/m.test(value)) ||
    /["'\s]\w+<</.test(script.text) ||
    (isPrinted && operands.every(({ fixed }) => fixed));
  return showsNames ? named : ANYTHING;
}
