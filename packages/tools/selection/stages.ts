// The steps that runners' selections are made of.
import path from "node:path";
import {
  CHECKOUT,
  type ConfigValue,
  isAbsent,
  itemsIn,
  optionsOf,
} from "#languages/facts/config-values";
import { globMatcher, isNegation } from "#support/globs";
import { isWithin } from "#support/paths";
import { withKnownList } from "../config-helpers.js";
import {
  allOf,
  type Criterion,
  type Missed,
  SELECTED,
  type Selector,
  undecided,
  whicheverOf,
} from "./verdicts.js";

export type Pattern = Extract<ConfigValue, { kind: "text" | "regexp" }>;
export type FileTest = (file: string) => boolean;
/** How a runner reads one pattern. Undefined for one that cannot be tried. */
export type PatternReader = (pattern: Pattern) => FileTest | undefined;

interface Listed {
  criterion: Criterion;
  test: FileTest;
  /** It is in the list only in some cases. */
  isUnsure: boolean;
}

/** Takes the files that one of a setting's patterns matches. `what` names it: `include in a.config.ts`. */
export function matching(
  setting: ConfigValue,
  read: PatternReader,
  what: string,
  cause: Missed["cause"] = "pattern",
): Selector {
  return eachCase(setting, what, (value) => {
    const { listed, isOpen } = listedIn(value, read);
    const text = listed.map(({ criterion }) => criterion.text).join(", ");
    const by = { text, place: listed.find(({ criterion }) => criterion.place)?.criterion.place };
    return (file) => {
      const sure = listed.find(({ test, isUnsure }) => !isUnsure && test(file))?.criterion;
      if (sure) return sure.place && cause === "pattern" ? { is: "selected", by: sure } : SELECTED;
      const isPossible = isOpen || listed.some(({ test, isUnsure }) => isUnsure && test(file));
      return isPossible ? { is: "unknown", reason: computed(what) } : { is: "missed", cause, by };
    };
  });
}

/** Leaves out the files that one of a setting's patterns matches. */
export function excluding(setting: ConfigValue, read: PatternReader, what: string): Selector {
  return eachCase(setting, what, (value) => {
    const { listed, isOpen } = listedIn(value, read);
    return (file) => {
      const matches = listed.filter(({ test }) => test(file));
      const by = matches.find(({ isUnsure }) => !isUnsure)?.criterion;
      if (by) return { is: "excluded", by };
      return isOpen || matches.length > 0 ? { is: "unknown", reason: computed(what) } : SELECTED;
    };
  });
}

/** For a list of globs in which those that start with `!` take files out. */
export function matchingGlobs(setting: ConfigValue, read: PatternReader, what: string): Selector {
  const isNegated = (pattern: Pattern): pattern is Extract<Pattern, { kind: "text" }> =>
    pattern.kind === "text" && isNegation(pattern.text);
  const never = (): boolean => false;
  const taken = matching(setting, (pattern) => (isNegated(pattern) ? never : read(pattern)), what);
  const left = excluding(
    setting,
    (pattern) => (isNegated(pattern) ? read({ ...pattern, text: pattern.text.slice(1) }) : never),
    what,
  );
  // That a list is open says nothing of a file that it is known to take.
  return allOf((file) => (left(file).is === "excluded" ? left(file) : SELECTED), taken);
}

/** The selection that holds in each of the folders that a setting may name, from `base`. */
export function inFolderOf(
  setting: ConfigValue,
  base: string,
  what: string,
  select: (folder: string, by: Criterion) => Selector,
): Selector {
  return eachCase(setting, what, (value) => {
    if (isAbsent(value)) return select(base, { text: base });
    const folder = value.kind === "text" ? pathIn(base, value.text) : undefined;
    return value.kind === "text" && folder !== undefined
      ? select(folder, { text: folder, place: value.place })
      : allOf(onlyIn(base), undecided(computed(what)));
  });
}

export function onlyIn(folder: string, by: Criterion = { text: folder }): Selector {
  const miss: Missed = { is: "missed", cause: "folder", by };
  return (file) => (isWithin(folder, file) ? SELECTED : miss);
}

export function eachCase(
  setting: ConfigValue,
  what: string,
  select: (value: ConfigValue) => Selector,
): Selector {
  return whicheverOf(optionsOf(setting).map(select), computed(what));
}

/** The project path that a configuration means. Undefined if it leaves the project. */
export function pathIn(base: string, written: string): string | undefined {
  const absolute = path.posix.resolve(CHECKOUT, base, written.replaceAll("\\", "/"));
  return isWithin(CHECKOUT, absolute) ? absolute.slice(CHECKOUT.length + 1) : undefined;
}

export function absolutePath(file: string): string {
  return file === "" ? CHECKOUT : `${CHECKOUT}/${file}`;
}

export function relativePath(folder: string, file: string): string {
  if (folder === "") return file;
  return file.startsWith(`${folder}/`)
    ? file.slice(folder.length + 1)
    : path.posix.relative(folder, file);
}

/** Globs from a folder. With `takesFolders`, one that matches a folder matches all that is in it. */
export function globsFrom(folder: string, takesFolders = false): PatternReader {
  return (pattern) => {
    if (pattern.kind !== "text") return undefined;
    const normal = path.posix.normalize(pattern.text).replace(/\/$/, "");
    // The folders that it starts with are no glob, whatever they are called.
    const [lead = ""] = /^(?:\/|\.\.\/)*/.exec(normal) ?? [];
    const base = lead === "/" ? "" : pathIn(folder, lead);
    const glob = lead === "/" ? normal.slice(CHECKOUT.length + 1) : normal.slice(lead.length);
    if (base === undefined) return undefined;
    const tests = [glob, ...(takesFolders ? [`${glob}/**`] : [])].map((each) => globMatcher(each));
    return (file) =>
      isWithin(base, file) &&
      (relativePath(base, file) === glob || tests.some((test) => test(relativePath(base, file))));
  };
}

export function computed(what: string): string {
  return `${what} is computed`;
}

function listedIn(value: ConfigValue, read: PatternReader): { listed: Listed[]; isOpen: boolean } {
  const listed: Listed[] = [];
  let isOpen = false;
  const add = (item: ConfigValue, isUnsure: boolean): void => {
    if (item.kind === "text" || item.kind === "regexp") {
      const [test, text] = [read(item), item.kind === "text" ? item.text : `/${item.source}/`];
      const criterion = { text: text.replace(`${CHECKOUT}/`, ""), place: item.place };
      if (test) listed.push({ criterion, test, isUnsure });
      else isOpen = true;
    } else if (item.kind === "either") for (const option of item.options) add(option, true);
    else if (item.kind === "list" || item.kind === "constant")
      for (const each of itemsIn(item)) add(each, isUnsure);
    else if (item.kind === "installed") add(withKnownList(item), isUnsure);
    else isOpen = true;
  };
  add(value, false);
  return { listed, isOpen };
}
