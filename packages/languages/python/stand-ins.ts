// Python takes these and the parser does not. Each stand-in is as long as what it replaces, so
// places stay true, and differs in nothing that livegate asks about.

const BARE_EXCEPT = /^([ \t]*except\*? +)([\w.]+(?: *, *[\w.]+)+)(?= *:)/gm;
const LAST_TYPE_PARAMETER = /(\b(?:def|class|type) +\w+\[(?:[^[\]]|\[[^[\]]*\])*),(?=\s*\])/g;
const LONG_F_STRING = /\b[rR]?[fF][rR]?("""|''')[^]*?\1/g;
const FIELD = /\{\{|\{[^{}]*\}/g;

export function withStandIns(text: string): string {
  return (
    text
      .replace(/\r(?!\n)/g, "\n")
      .replace(/\f/g, " ")
      .replace(BARE_EXCEPT, (_, head: string, types: string) => head + types.replaceAll(",", "|"))
      .replace(LAST_TYPE_PARAMETER, "$1 ")
      // In a set, a dictionary or a call.
      .replace(/\basync for\b/g, "for      ")
      // A field that goes over several lines is read only if they are joined.
      .replace(LONG_F_STRING, (string) =>
        string.replace(FIELD, (field) =>
          field.replace(/(?<![\\\r]|\{\s*)(\r?\n)[ \t](?!\s*\})/g, "\\$1"),
        ),
      )
  );
}
