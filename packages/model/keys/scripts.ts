// What a script loads and starts. In these texts `*` is an unknown part. A path that starts with
// `/` is from the project's root, and any other is from the folder that the process runs in.
import path from "node:path";
import type { ChildStart, EnvFileLoad, FixedText } from "#languages/facts/script";
import type { Place } from "#sources/facts";
import { textOf } from "#tools/texts";
import type { Registry } from "../registry.js";

export function envFilesLoadedBy(
  registry: Registry,
  file: string,
): (EnvFileLoad<string> & Place)[] {
  return (registry.facts(file).script?.envFiles ?? []).map(({ paths, prefixes, ...load }) => ({
    ...load,
    file,
    paths: paths.map((text) => tidied(spelt(registry, file, text))),
    ...(prefixes && { prefixes: prefixes.map((text) => spelt(registry, file, text)) }),
  }));
}

/** Its words may hold a secret, so they must not be shown. */
export function childrenStartedBy(
  registry: Registry,
  file: string,
): (ChildStart<string> & Place)[] {
  return (registry.facts(file).script?.children ?? []).map(({ words, cwd, ...child }) => ({
    ...child,
    file,
    words: words.map((text) => spelt(registry, file, text)),
    ...(cwd && { cwd: tidied(spelt(registry, file, cwd)) }),
  }));
}

/** Patterns for what a script imports by a computed name: `./plugins/*.js`, or just `*`. */
export function computedImportsOf(registry: Registry, file: string): string[] {
  const specifiers = registry.facts(file).script?.computedImports ?? [];
  return specifiers.map((text) => spelt(registry, file, text));
}

function spelt(registry: Registry, file: string, parts: FixedText): string {
  const text = parts
    .map((part) => {
      if (typeof part !== "string") return textOf(registry, file).slice(part.start, part.end);
      if (part === "file") return `/${file}`;
      return part === "dir" ? `/${file}/..` : part;
    })
    .join("");
  // A line for a shell may hold several paths.
  return text.replace(/(?<=^|[\s"'=])\/[^\s"']*\/\.\.[^\s"']*/g, tidied);
}

/** An unknown part may stand for any number of folders, so nothing is taken away after one. */
function tidied(text: string): string {
  return /\*.*\/\.\./.test(text) ? text : path.posix.normalize(text);
}
