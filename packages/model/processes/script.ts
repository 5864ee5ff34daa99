// Shell text, with the way back to the file that holds it.
import path from "node:path";
import { Excerpt } from "#formats/excerpt";
import {
  parseShell,
  type ShellAssignment,
  type ShellCommand,
  type ShellWord,
} from "#formats/shell/commands";
import { unlessUnreadable } from "#formats/unreadable";
import type { Place } from "#sources/facts";
import { lazy } from "#support/lazy";
import type { Offsets } from "#support/offsets";
import { fileIn } from "#support/paths";
import type { Setting } from "#tools/environment";
import type { Package } from "#tools/npm/packages";
import { linesOf, textOf } from "#tools/texts";
import type { Registry } from "../registry.js";
import type { Location, Script } from "./types.js";

/** `text` is what the file spells at `span`, once quotes and escapes are undone. */
export function scriptIn(registry: Registry, file: string, span: Offsets, text: string): Script {
  const lines = linesOf(registry, file);
  const excerpt = new Excerpt(lines.text)
    .part({ ...span, value: text })
    .rewrite(/\r\n?/g, () => "\n");
  return {
    text: excerpt.value,
    placeAt(offset, name) {
      const start = excerpt.locate(name, offset);
      return { file, ...lines.span(start, start + name.length) };
    },
  };
}

export function fileScript(registry: Registry, file: string): Script {
  const text = textOf(registry, file);
  return scriptIn(registry, file, { start: 0, end: text.length }, text);
}

/** A word of one script that is itself a script, as after `sh -c`. */
export function innerScript(outer: Script, word: ShellWord): Script {
  const excerpt = lazy(() => new Excerpt(outer.text).part(word));
  return {
    text: word.value,
    placeAt: (offset, name) => outer.placeAt(excerpt().locate(name, offset), name),
  };
}

/** A package's script, and the place of its name. */
export function packageScript(
  registry: Registry,
  { folder }: Package,
  name: string,
  text: string,
): { script: Script; place: Place } {
  const file = fileIn(folder, "package.json");
  const lines = linesOf(registry, file);
  const [quotedName, quotedText] = [JSON.stringify(name), JSON.stringify(text)];
  const named = Math.max(0, lines.text.indexOf(`${quotedName}:`, lines.text.indexOf('"scripts"')));
  const start = lines.text.indexOf('"', named + quotedName.length);
  return {
    script: scriptIn(registry, file, { start, end: start + quotedText.length }, text),
    place: { file, ...lines.span(named + 1, named + 1 + name.length) },
  };
}

export function settingOf(
  script: Script,
  { name, value, fixed, nameStart }: ShellAssignment,
): Setting {
  const place = script.placeAt(nameStart, name);
  return {
    key: name,
    supply: { state: "set", place, ...(fixed ? { value } : { written: value }) },
  };
}

/** The project path that a command means. Undefined if it is computed or leaves the project. */
export function resolvePath({ cwd, mounts }: Location, written: string): string | undefined {
  const plain = written
    .replace(/^\$\(dirname "?\$(?:0|\{0\}|\{BASH_SOURCE(?:\[0\])?\})"?\)/, () => SCRIPT_FOLDER)
    .replace(/^\$\{\{?\s*([\w.]+)\s*\}\}?/, "$$$1")
    .replaceAll("\\", "/");
  const mount = mounts.findLast(({ target }) =>
    `${plain}/`.startsWith(`${target.replace(/\/$/, "")}/`),
  );
  const [base, rest] = mount
    ? [mount.source, `./${plain.slice(mount.target.length)}`]
    : [cwd, plain];
  if (base === undefined || /[$*`]|^[/~]/.test(rest)) return undefined;
  const joined = path.posix.join(base, rest).replace(/^\.\/?$|\/$/, "");
  return /^\.\.(?:\/|$)/.test(joined) ? undefined : joined;
}

/** The mount by which a shell file finds its own folder. */
export const SCRIPT_FOLDER = "$0";

/** Undefined if the script cannot be read. */
export function commandsOf(text: string): ShellCommand[] | undefined {
  return unlessUnreadable(() => parseShell(text).commands);
}
