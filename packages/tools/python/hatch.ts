import type { ShellWord } from "#formats/shell/commands";
import { PLAIN_SH } from "#formats/shell/modes";
import {
  type ConfigValue,
  fieldOf,
  isAbsent,
  itemsIn,
  orElse,
  plainText,
} from "#languages/facts/config-values";
import type { Place } from "#sources/facts";
import { fileIn, folderOf } from "#support/paths";
import { configAt } from "../config-files.js";
import { withMentions } from "../environment.js";
import type { Launch, ProgramCall, TaskLine } from "../launch.js";
import { nearestFile } from "../nearest-file.js";
import { readOptions } from "../options.js";
import type { Tool } from "../types.js";

const MAX_NESTING = 8;

export const hatch: Tool = { name: "Hatch", programs: { hatch: readHatch } };

function readHatch(call: ProgramCall): Launch[] | undefined {
  const { repository, cwd } = call;
  const options = readOptions(call.args, ["-e", "--env"], 1);
  const [verb, ...rest] = options.rest;
  if (verb?.value !== "run" && verb?.value !== "test") return [];
  const manifest =
    cwd === undefined ? undefined : nearestFile(repository, cwd, "pyproject.toml", "hatch.toml");
  if (manifest === undefined) return undefined;
  const home = folderOf(manifest);
  const own = fileIn(home, "hatch.toml");
  const envs = repository.has(own)
    ? fieldOf(configAt(repository, own), "envs")
    : fieldOf(configAt(repository, manifest), "tool", "hatch", "envs");
  // An environment's `env-vars` may set any key that the file names.
  const environment = withMentions(
    call.environment,
    () => JSON.stringify(namesIn(envs)),
    call.place,
  );
  const word = (value: string): ShellWord => ({ ...verb, value });
  if (verb.value === "test") {
    const args = readOptions(rest, [
      "-i",
      "--include",
      "-x",
      "--exclude",
      "-py",
      "--python",
      "-r",
      "--retries",
    ]).rest;
    return [
      {
        kind: "command",
        words: [word("pytest"), ...(args.length > 0 ? args : [word("tests")])],
        cwd: home,
        environment,
      },
    ];
  }
  const [first, ...args] = rest.filter(({ value }, index) => index > 0 || !/^[+-]\w+=/.test(value));
  if (!first?.fixed) return undefined;
  const [, env = options.values("-e", "--env").at(-1) ?? "default", name = ""] =
    /^(?:([\w.-]+):)?(.*)$/.exec(first.value) ?? [];
  const lines = linesOf(
    envs,
    env.replace(/\..*/, ""),
    name,
    args.map(({ value }) => `"${value}"`).join(" "),
    0,
  );
  if (!lines)
    return [
      { kind: "command", words: [{ ...first, value: name }, ...args], cwd: home, environment },
    ];
  const place = lines[0]?.place ?? call.place;
  return [{ kind: "task", name: `script ${first.value}`, place, cwd: home, environment, lines }];
}

function namesIn(envs: ConfigValue): string[] {
  const all = envs.kind === "table" ? [...envs.fields.values()] : [];
  return all
    .map((env) => fieldOf(env, "env-vars"))
    .flatMap((vars) => (vars.kind === "table" ? [...vars.fields.keys()] : []));
}

/** Undefined if the environment has no such script. A line that starts with another script's name runs that. */
function linesOf(
  envs: ConfigValue,
  env: string,
  name: string,
  args: string,
  depth: number,
): (TaskLine & { place: Place })[] | undefined {
  const template = plainText(fieldOf(envs, env, "template")) ?? "default";
  const script = orElse(
    fieldOf(envs, env, "scripts", name),
    fieldOf(envs, template, "scripts", name),
  );
  if (isAbsent(script) || depth > MAX_NESTING) return undefined;
  return itemsIn(script).flatMap((item) => {
    if (item.kind !== "text" || !item.place) return [];
    const text = item.text
      .replace(/^- /, "")
      .replace(/\{args(?::([^}]*))?\}/g, (_, usual?: string) => args || (usual ?? ""))
      .replace(/\{root(?::\w+)?\}/g, ".")
      .replace(/(?<!\$)\{(?:env|matrix|verbosity)[^}]*\}/g, () => "$_");
    const [, first = "", rest = ""] = /^(\S+)\s*([^]*)$/.exec(text) ?? [];
    const inner = first === name ? undefined : linesOf(envs, env, first, rest, depth + 1);
    return (
      inner ?? {
        ...item.place,
        place: item.place,
        text,
        mode: PLAIN_SH,
        isOptional: item.text.startsWith("- "),
      }
    );
  });
}
