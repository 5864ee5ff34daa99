import fs from "node:fs";
import { InputError, messageOf } from "#support/errors";
import { nearestName } from "#support/nearest";
import { forLog, forTerminal } from "#support/plain-text";
import { VERSION } from "#support/product";
import { GLOBAL_OPTIONS, parseArguments } from "./arguments.js";
import type { ExitStatus } from "./command.js";
import { COMMANDS } from "./commands.js";
import { helpText } from "./help.js";
import { Invocation } from "./invocation.js";
import { tuneV8 } from "./v8-flags.js";

export async function main(argv: readonly string[]): Promise<ExitStatus> {
  let invocation: Invocation | undefined;
  try {
    const { name, rest, isNamed } = splitCommand(argv);
    const command = (await COMMANDS.get(name)?.load())?.default;
    if (!command) throw new InputError(`There is no command "${name}".`);
    const parsed = parseArguments(name, command.options, rest);
    if (parsed.values.version ?? parsed.values.help) {
      process.stdout.write(
        `${parsed.values.version ? VERSION : helpText(name, command, !isNamed)}\n`,
      );
      return 0;
    }
    tuneV8();
    invocation = new Invocation(command.formats, parsed);
    return await command.run(invocation);
  } catch (error) {
    reportFailure(error, wantsJson(argv));
    return 2;
  } finally {
    invocation?.finish();
  }
}

/** The command is the first word that is no option and no option's value. */
function splitCommand(argv: readonly string[]): { name: string; rest: string[]; isNamed: boolean } {
  const takesValue = (word = ""): boolean => GLOBAL_OPTIONS[word.slice(2)]?.type === "string";
  const index = argv.findIndex(
    (word, at) => word === "--" || (!word.startsWith("-") && !takesValue(argv[at - 1])),
  );
  const word = argv[index] ?? "";
  if (COMMANDS.has(word)) return { name: word, rest: argv.toSpliced(index, 1), isNamed: true };
  if (word === "help") return splitCommand([...argv.toSpliced(index, 1), "--help"]);
  const meant =
    index === 0 &&
    /^[a-z]+$/.test(word) &&
    !fs.existsSync(word) &&
    nearestName(word, COMMANDS.keys());
  if (meant) throw new InputError(`"${word}" is no command and no path. Did you mean "${meant}"?`);
  return { name: "check", rest: [...argv], isNamed: false };
}

function wantsJson(argv: readonly string[]): boolean {
  return (
    argv.includes("--format=json") ||
    argv.some((word, at) => word === "json" && argv[at - 1] === "--format")
  );
}

function reportFailure(error: unknown, asJson: boolean): void {
  const isInput = error instanceof InputError;
  const message = isInput
    ? error.message
    : `Unexpected failure: ${messageOf(error)}\nLIVEGATE_DEBUG=1 shows where it happened.`;
  process.stderr.write(forLog(`livegate: ${message.split("\n").map(forTerminal).join("\n")}\n`));
  if (!isInput && process.env.LIVEGATE_DEBUG) console.error(error);
  if (!asJson) return;
  // A program that reads the report must not take an empty one for a pass.
  const file = isInput && "file" in error ? String(error.file) : ".";
  process.stdout.write(
    forLog(
      `${JSON.stringify({ findings: [], unchecked: [{ file, reason: message }], error: message })}\n`,
    ),
  );
}
