import type { Problem } from "#lint/report";
import type { Unchecked } from "#sources/facts";
import { forTerminal } from "#support/plain-text";

/** GitHub Actions workflow commands, one a line, which become annotations. */
export function formatGithub(
  problems: readonly Problem[],
  unchecked: readonly Unchecked[],
  locate: (file: string) => string,
): string {
  // GitHub shows only a step's first ten errors, so what was not checked goes first.
  return [
    ...unchecked.map(({ file, reason }) =>
      command(
        "error",
        { file: locate(file), title: "livegate: not checked" },
        `${file}: ${reason}`,
      ),
    ),
    ...problems.map(({ severity, file, line, column, endLine, endColumn, rule, message }) => {
      // It refuses columns on an annotation of several lines.
      const columns = line === endLine && { col: column, endColumn };
      const properties = {
        file: locate(file),
        line,
        endLine,
        ...columns,
        title: `livegate/${rule}`,
      };
      return command(severity, properties, message);
    }),
  ].join("\n");
}

function command(name: string, properties: Record<string, string | number>, text: string): string {
  const list = Object.entries(properties)
    .filter(([, value]) => value !== "")
    .map(
      ([key, value]) => `${key}=${escapeData(String(value)).replace(/[:,]/g, encodeURIComponent)}`,
    );
  return `::${name} ${list.join(",")}::${escapeData(text)}`;
}

function escapeData(text: string): string {
  return text.replaceAll("%", "%25").split(/\r?\n/).map(forTerminal).join("%0A");
}
