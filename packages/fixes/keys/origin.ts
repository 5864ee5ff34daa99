// Whether a file is the project's own, written by hand and run where it lies.
import type { ScriptTree } from "#languages/javascript/tree";
import type { Registry } from "#model/registry";
import { pathMatcher } from "#support/globs";
import { fileIn, folderOf, foldersUpFrom, isWithin } from "#support/paths";
import { packageOf } from "#tools/npm/packages";
import { textOf } from "#tools/texts";
import { tsconfigFor } from "#tools/typescript/tsconfig";
import type { Hazard } from "./hazard-messages.js";
import { isTypeScript } from "./loads.js";

const KINDS_BY_PATH = Object.entries({
  generated: /(?:^|\/)_*(?:generated|gen|codegen)_*\/|[._-](?:generated|gen|pb)\.[^/]+$/,
  "copied from elsewhere": /(?:^|\/)_*(?:vendor(?:ed|s)?|third[-_]?party|bower_components)_*\//,
  "built from another": /(?:^|\/)(?:dist|build|out|\.output|\.next)\/|\.(?:bundle|min)\.[^/]+$/,
  "a template or sample":
    /(?:^|\/)_*(?:templates?(?:-[^/]+)?|blueprints?|scaffold\w*|skeletons?|boilerplates?|starters?|stubs|examples?|samples?)_*\/|\.(?:template|tpl|example|sample)\.[^/]+$/,
});
const GENERATED =
  /@generated|\bdo not (?:edit|modify)|\bauto(?:matically)?[- ]?generated|\bgenerated (?:automatically|by|with|from|code|file)/i;
const ATTRIBUTE = /^(\S+)\s.*\blinguist-(generated|vendored)(?:=true)?(?:\s|$)/gm;

export function hazardOfOrigin(registry: Registry, tree: ScriptTree): Hazard | undefined {
  const kind =
    kindByComment(tree) ?? kindByAttributes(registry, tree.file) ?? kindByPath(registry, tree.file);
  return kind === undefined ? undefined : { id: "notOwnSource", data: { kind } };
}

export function kindByPath(registry: Registry, file: string): string | undefined {
  const output = tsconfigFor(registry, file)?.outDir;
  if (output && isWithin(output, file) && !isTypeScript(file)) return "built from another";
  // A package of the workspace may have any name, but one within a template is part of it.
  const own = packageOf(registry, file)?.folder ?? "";
  const judged = own === "" ? file : fileIn(folderOf(own), file.slice(own.length + 1));
  return KINDS_BY_PATH.find(([, pattern]) => pattern.test(judged))?.[0];
}

function kindByComment({ comments, program }: ScriptTree): string | undefined {
  const code = program.body.find(({ type }) => !/^(?:Import|Expression)/.test(type));
  const head = comments.filter(({ start }) => start < (code?.start ?? Infinity));
  if (head.some(({ value }) => GENERATED.test(value))) return "generated";
  return comments.at(-1)?.value.startsWith("# sourceMappingURL=")
    ? "built from another"
    : undefined;
}

function kindByAttributes(registry: Registry, file: string): string | undefined {
  for (const folder of foldersUpFrom(folderOf(file))) {
    const text = textOf(registry, fileIn(folder, ".gitattributes"));
    for (const [, pattern = "", kind] of text.matchAll(ATTRIBUTE)) {
      const glob = pattern.includes("/") ? pattern.replace(/^\//, "") : `**/${pattern}`;
      if (pathMatcher([fileIn(folder, glob)])(file))
        return kind === "generated" ? kind : "copied from elsewhere";
    }
  }
  return undefined;
}
