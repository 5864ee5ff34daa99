import { GLOBAL_OPTIONS } from "./arguments.js";
import type { Command } from "./command.js";
import { COMMANDS } from "./commands.js";

export function helpText(name: string, command: Command, withCommands: boolean): string {
  const shown = Object.entries({ ...command.options, ...GLOBAL_OPTIONS }).filter(
    ([option]) => option !== "format" || command.formats.length > 0,
  );
  const options = shown.map(([option, { value, bare, help }]): [string, string] => [
    `--${option}${value === undefined ? "" : bare === undefined ? ` ${value}` : ` [${value}]`}`,
    option === "format" ? `${help}: ${command.formats.join(", ")}` : help,
  ]);
  const commands = [...COMMANDS].map(([listed, { summary }]): [string, string] => [
    listed,
    summary,
  ]);
  return [
    withCommands
      ? "livegate finds checks that cannot fail."
      : `${COMMANDS.get(name)?.summary ?? ""}.`,
    `Usage: livegate ${withCommands ? "[command] [options]" : `${name} ${command.usage}`.trim()}`,
    ...(withCommands ? [`Commands:\n${table(commands)}`] : []),
    `Options${withCommands ? " of check" : ""}:\n${table(options)}`,
    "Exit status: 0 nothing is wrong, 1 an error was found, 2 something could not be checked.",
  ].join("\n\n");
}

function table(rows: readonly [string, string][]): string {
  const width = Math.max(...rows.map(([left]) => left.length));
  return rows.map(([left, right]) => `  ${left.padEnd(width)}  ${right}`).join("\n");
}
