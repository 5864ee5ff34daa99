// A Python project's manifest, and the programs that it installs.
import {
  type ConfigValue,
  fieldOf,
  itemsIn,
  orElse,
  plainText,
} from "#languages/facts/config-values";
import { firstOf } from "#support/collections";
import { baseName, fileIn, folderOf } from "#support/paths";
import { configAt } from "../config-files.js";
import type { Launch, ProgramCall } from "../launch.js";
import type { Repository } from "../repository.js";

export const PYTHON_MANIFESTS = ["pyproject.toml", "setup.py", "setup.cfg"];

/** The texts of a setting that is one text or a list of them. */
export function textsOf(value: ConfigValue): string[] {
  return itemsIn(value).flatMap((item) => plainText(item) ?? []);
}

/** Runs the file of a module, given as `package.module` or `package.module:object`. */
export function moduleLaunch(
  call: ProgramCall,
  name: string,
  args: ProgramCall["args"] = [],
  folder = call.cwd,
): Launch | undefined {
  const from = fileIn(folder ?? "", "-.py");
  const module = name.replace(/:.*/, "").replace(/\.py$/, "").replaceAll("/", ".");
  const file = /^\w[\w.]*$/.test(module) ? call.repository.resolve(from, module) : undefined;
  return file === undefined ? undefined : { kind: "file", path: name, file, args };
}

/** A program that one of the project's own manifests declares. */
export function consoleScriptLaunch(call: ProgramCall): Launch | undefined {
  const { repository, program, args } = call;
  return firstOf(repository.saved.memo(pyprojects), (file) => {
    const manifest = configAt(repository, file);
    const entry = orElse(
      fieldOf(manifest, "project", "scripts", program),
      fieldOf(manifest, "tool", "poetry", "scripts", program),
    );
    return entry.kind === "text" ? moduleLaunch(call, entry.text, args, folderOf(file)) : undefined;
  });
}

function pyprojects({ files }: Repository): string[] {
  return files.filter((file) => baseName(file) === "pyproject.toml");
}

/** The folders of the project's other Python projects that the one in this folder depends on. */
export function pythonDependencies(repository: Repository, folder: string): string[] {
  const file = fileIn(folder, "pyproject.toml");
  if (!repository.has(file)) return [];
  const normal = (text: string): string => text.toLowerCase().replace(/[_.]/g, "-");
  const words = new Set(normal(repository.text(file) ?? "").match(/(?<=^|["'])[\w-]+/gm));
  return repository.saved
    .memo(pyprojects)
    .filter((other) => {
      const manifest = configAt(repository, other);
      return textsOf(
        orElse(fieldOf(manifest, "project", "name"), fieldOf(manifest, "tool", "poetry", "name")),
      ).some((name) => words.has(normal(name)));
    })
    .map(folderOf);
}
