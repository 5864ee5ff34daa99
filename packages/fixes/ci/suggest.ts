// One-line cures for a lost failure or an empty check.
import type { EmptyCheck } from "#checks/ci/empty";
import type { IgnoredFailure } from "#checks/ci/ignored";
import type { Registry } from "#model/registry";
import type { Place } from "#sources/facts";
import type { Edit } from "#support/edits";
import { lineBreakOf } from "#support/layout";
import { linesOf, textOf } from "#tools/texts";
import type { Suggestion } from "../types.js";

export function suggestForIgnoredFailure(
  registry: Registry,
  file: string,
  { messageId: cause, shell }: IgnoredFailure,
): Suggestion<"useBash" | "setOption" | "join">[] {
  if (!shell) return [];
  const { isBash, operator, script, step } = shell;
  const text = textOf(registry, file);
  if (
    cause === "sequence" &&
    operator &&
    text.slice(operator.start, operator.end) === ";" &&
    !/^[ \t]*[\r\n]/.test(text.slice(operator.end))
  ) {
    const padded = `${/\s/.test(text.charAt(operator.start - 1)) ? "" : " "}&&`;
    return [
      {
        messageId: "join",
        data: {},
        edits: [{ start: operator.start, end: operator.end, text: padded }],
      },
    ];
  }
  const isPipe = cause === "pipe" && isBash;
  if (script === file && text.startsWith("#!")) {
    const option = isPipe
      ? "set -o pipefail"
      : /^(?:sequence|loop)$/.test(cause)
        ? "set -e"
        : undefined;
    const at = linesOf(registry, file).startOf(2);
    return option
      ? [
          {
            messageId: "setOption",
            data: { option },
            edits: [{ start: at, end: at, text: option + lineBreakOf(text) }],
          },
        ]
      : [];
  }
  const edit = isPipe && step ? shellKey(registry, step, file) : undefined;
  return edit ? [{ messageId: "useBash", data: {}, edits: [edit] }] : [];
}

/** `shell: bash` as a new first key of a step that is a block map and has no `shell`. */
function shellKey(registry: Registry, step: Place, file: string): Edit | undefined {
  const { ci } = registry.facts(file);
  const steps = ci?.kind === "workflow" ? ci.jobs.flatMap((job) => job.steps) : [];
  const own = step.file === file ? steps.find(({ start }) => start === step.start) : undefined;
  const lines = linesOf(registry, file);
  const before = lines.text.slice(lines.startOf(step.line), step.start);
  if (
    !own ||
    own.shell ||
    !/^ *(?:- +)?$/.test(before) ||
    !/^[a-z]/.test(lines.text.charAt(step.start))
  )
    return undefined;
  const text = `shell: bash${lineBreakOf(lines.text)}${" ".repeat(before.length)}`;
  return { start: step.start, end: step.start, text };
}

export function suggestForEmptyCheck(
  registry: Registry,
  file: string,
  { start, end, emptiness }: EmptyCheck,
): Suggestion<"build" | "rename">[] {
  const [rest = ""] = /^.*/.exec(textOf(registry, file).slice(start)) ?? [];
  if (emptiness?.cause === "onlyReferences" && emptiness.canBuild) {
    // The finding may be at a launcher, such as `npx`.
    const found = new RegExp(`(?<![\\w-])${emptiness.task}(?![\\w:-])`).exec(rest);
    const at = start + (found?.index ?? 0) + emptiness.task.length;
    return found
      ? [{ messageId: "build", data: {}, edits: [{ start: at, end: at, text: " --build" }] }]
      : [];
  }
  if (emptiness?.cause !== "noPackage" || emptiness.nearest === undefined) return [];
  const { filter, nearest: name } = emptiness;
  const at = start + rest.indexOf(filter, end - start);
  return at >= end && /^[\w@/-]+$/.test(filter + name)
    ? [
        {
          messageId: "rename",
          data: { name },
          edits: [{ start: at, end: at + filter.length, text: name }],
        },
      ]
    : [];
}
