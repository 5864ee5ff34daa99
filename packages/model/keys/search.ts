// Finds the scripts that may use a declaration, from their outlines, so that few need be parsed.
import type { ScriptFacts } from "#languages/facts/script";
import { moduleHint } from "#languages/javascript/outline";
import { remember } from "#support/collections";
import type { Registry } from "../registry.js";

/** An export or an alias under another name. */
interface Rename {
  from: string;
  to: string;
}

/** Says whether it is done. One that is not is tried again when more is known. */
export type Task = () => boolean;

const renameTable = new WeakMap<ScriptFacts, Rename[]>();

export class UserSearch {
  /** The scripts that had to be parsed: those that were given, and all that may be users. */
  readonly files: Set<string>;
  /** Every name that the declarations go by. */
  readonly names = new Set<string>();
  readonly #registry: Registry;

  constructor(registry: Registry, files: Iterable<string>) {
    this.#registry = registry;
    this.files = new Set(files);
  }

  /** `name` is dotted, and has an `@` if it is not of the module's level. */
  addDeclaration(name: string, file?: string): void {
    const last = lastName(name);
    this.names.add(last);
    if (last === "default" && file !== undefined) this.names.add(moduleHint(file));
    if (!name.includes("@")) this.addUsers(last, file);
    // A member's users import its owner.
    const [owner = ""] = name.split(".");
    if (owner !== name && file !== undefined) this.addUsers(owner, file);
  }

  addUsers(name: string, file?: string): void {
    const hints = name === "default" ? [] : [name];
    // A default or namespace import goes by the module's name.
    if (file !== undefined) hints.push(moduleHint(file));
    for (const hint of hints)
      for (const user of this.#registry.filesNaming(hint)) this.files.add(user);
  }

  /** Visits each script, those that are found on the way too, until a round learns nothing. */
  run(tasksOf: (file: string, script: ScriptFacts) => Task[]): void {
    let waiting: Task[] = [];
    // A set's iterator also yields what is added later, as long as it has not ended.
    const unvisited = this.files.values();
    let visited = 0;
    for (let hasLearnt = true; hasLearnt || visited < this.files.size;) {
      for (; visited < this.files.size; visited++) {
        const { value: file = "" } = unvisited.next();
        const { script } = this.#registry.facts(file);
        if (!script) continue;
        waiting.push(...tasksOf(file, script));
        for (const rename of renamesIn(script)) waiting.push(() => this.#follow(file, rename));
      }
      const before = waiting.length;
      waiting = waiting.filter((task) => !task());
      hasLearnt = waiting.length < before;
    }
  }

  #follow(file: string, { from, to }: Rename): boolean {
    if (this.names.has(from)) this.addDeclaration(to, file);
    return this.names.has(from);
  }
}

function renamesIn(script: ScriptFacts): Rename[] {
  return remember(renameTable, script, () =>
    [...script.exports, ...script.aliases].flatMap(({ name, to }) => {
      const last = to.path.at(-1) ?? "";
      const from = last === "default" && to.from !== undefined ? moduleHint(to.from) : last;
      return name === from ? [] : [{ from, to: lastName(name) }];
    }),
  );
}

export function lastName(dotted: string): string {
  return dotted.slice(dotted.lastIndexOf(".") + 1).replace(/@.*/, "");
}
