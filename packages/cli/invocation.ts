import fs from "node:fs";
import path from "node:path";
import type { Registry } from "#model/registry";
import { Project } from "#model/registry/project";
import { findRoot, realPath } from "#sources/find-root";
import { InputError } from "#support/errors";
import { foldersUpFrom, projectPath } from "#support/paths";
import { forLog } from "#support/plain-text";
import type { Arguments } from "./arguments.js";
import { coloursOfStdout } from "./output/colours.js";
import { Progress } from "./progress.js";

/** One run of a command: what the user gave, the project, and where to write. */
export class Invocation {
  /** Absolute, with links resolved. */
  readonly root: string;
  readonly format: string;
  readonly positionals: readonly string[];
  readonly colours = coloursOfStdout();
  readonly project: Project;
  readonly progress = new Progress();
  readonly #values: Arguments["values"];

  constructor(formats: readonly string[], { values, positionals }: Arguments) {
    this.#values = values;
    this.positionals = positionals;
    this.format = this.string("format") ?? formats[0] ?? "text";
    if (values.format !== undefined && !formats.includes(this.format)) {
      throw new InputError(`--format must be one of ${formats.join(", ")}, not "${this.format}".`);
    }
    const given = this.string("root");
    this.root = realPath(given ?? findRoot(process.cwd()) ?? process.cwd());
    if (!fs.existsSync(this.root) || !fs.statSync(this.root).isDirectory()) {
      throw new InputError(`--root ${given ?? this.root}: there is no such folder.`);
    }
    this.project = new Project(this.root, { cache: !this.flag("no-cache") });
  }

  flag(name: string): boolean {
    return this.#values[name] === true;
  }

  string(name: string): string | undefined {
    return this.strings(name).at(-1);
  }

  strings(name: string): readonly string[] {
    return [this.#values[name]].flat().filter((value) => typeof value === "string");
  }

  integer(name: string, minimum: number): number | undefined {
    const text = this.string(name);
    if (text === undefined) return undefined;
    if (/^-?\d+$/.test(text) && Number(text) >= minimum) return Number(text);
    throw new InputError(`--${name} must be a whole number of at least ${minimum}, not "${text}".`);
  }

  /** Looks from the working folder if that is in the project; otherwise from the root first. */
  existingPath(given: string): string {
    const here = realPath(process.cwd());
    const bases =
      projectPath(this.root, here) === undefined ? [this.root, here] : [here, this.root];
    const found = bases
      .map((base) => path.resolve(base, given))
      // A link that leads nowhere is still a path that a hook may pass.
      .find(
        (place) => fs.existsSync(place) || (fs.existsSync(path.dirname(place)) && isLink(place)),
      );
    if (found === undefined) throw new InputError(`${given}: there is no such file or folder.`);
    return found;
  }

  /** As paths from the root, which is `""`. */
  paths(typed = this.positionals): string[] {
    return typed.map((given) => this.#projectPath(given));
  }

  /** With no paths, every file passes. */
  pathFilter(typed = this.positionals): (file: string) => boolean {
    const wanted = new Set(this.paths(typed));
    if (wanted.size === 0 || wanted.has("")) return () => true;
    return (file) => foldersUpFrom(file).some((place) => wanted.has(place));
  }

  /** Scans the project, showing progress. */
  async registry({ needsConfig = true } = {}): Promise<Registry> {
    const registry = await this.project.warm((done, total) => {
      this.progress.show(`Reading files: ${done} of ${total}`);
    });
    this.progress.clear();
    if (needsConfig && this.project.configError) throw this.project.configError;
    return registry;
  }

  print(text: string): void {
    process.stdout.write(`${this.format === "github" ? text : forLog(text)}\n`);
  }

  warn(text: string): void {
    process.stderr.write(`${forLog(text)}\n`);
  }

  finish(): void {
    this.progress.clear();
    this.project.save();
  }

  #projectPath(given: string): string {
    const absolute = this.existingPath(given);
    const named = path.join(realPath(path.dirname(absolute)), path.basename(absolute));
    const inside = projectPath(this.root, realPath(absolute)) ?? projectPath(this.root, named);
    if (inside === undefined)
      throw new InputError(`${given}: it is outside the root, ${this.root}.`);
    return inside;
  }
}

function isLink(place: string): boolean {
  return (
    fs.statSync(path.dirname(place)).isDirectory() &&
    fs.lstatSync(place, { throwIfNoEntry: false }) !== undefined
  );
}
