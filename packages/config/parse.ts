import type { ParseError } from "jsonc-parser";
import { InputError, messageOf } from "#support/errors";
import { jsonc, parseTree } from "#support/jsonc";
import { Lines } from "#support/lines";
import { forTerminal } from "#support/plain-text";
import { DEFAULT_CONFIG } from "./defaults.js";
import { endOf, type JsonMember, memberAt, membersOf, type Node, settingName } from "./tree.js";
import type { Config, ConfigProblem, Exception, ParityGroup, Severity } from "./types.js";
import { type Fault, faultsOf } from "./validate.js";

export class ConfigError extends InputError {
  override name = "ConfigError";

  constructor(
    readonly file: string,
    readonly problems: readonly ConfigProblem[],
  ) {
    super(problems.map(({ line, message }) => `${file}:${line}: ${message}`).join("\n"));
  }
}

const SYNTAX_FAULTS: Partial<Record<string, string>> = {
  CloseBraceExpected: "a } is missing",
  CloseBracketExpected: "a ] is missing",
  ColonExpected: "a colon is missing",
  CommaExpected: "a comma is missing before this",
  EndOfFileExpected: "there is text after the closing }",
  InvalidCharacter: "a string holds a tab or another control character",
  InvalidEscapeCharacter: "a backslash in a string must be doubled",
  InvalidSymbol: 'names and strings need straight double quotes ("), and comments start with //',
  PropertyNameExpected: "a name in double quotes is missing",
  UnexpectedEndOfComment: "a comment is not closed",
  UnexpectedEndOfString: "a string is not closed",
  ValueExpected: "a value is missing",
};

/** Throws a `ConfigError` that lists every fault. */
export function parseConfig(file: string, text: string): Config {
  const lines = new Lines(text);
  const root = syntaxOf(file, lines);
  const faults = [...faultsOf(root), ...placeholderFaults(root)];
  if (faults.length === 0) return configOf(file, root, lines);
  const problems = faults
    .toSorted((a, b) => a.node.offset - b.node.offset)
    .map(({ node, message }) => ({
      ...lines.span(node.offset, endOf(node)),
      message: forTerminal(message),
    }));
  throw new ConfigError(file, problems);
}

function syntaxOf(file: string, lines: Lines): Node {
  const refuse = (message: string, start = 0, length = 0): ConfigError =>
    new ConfigError(file, [{ ...lines.span(start, start + length), message }]);
  if (lines.text.includes("\0")) throw refuse("The file is not UTF-8 text. Save it as UTF-8.");

  const errors: ParseError[] = [];
  let root: Node | undefined;
  try {
    root = parseTree(lines.text, errors);
  } catch (error) {
    throw error instanceof RangeError ? refuse("The file is nested too deeply to read.") : error;
  }
  // Later syntax errors mostly follow from the first.
  const [first] = errors;
  if (root && !first) return root;
  if (!first || (!root && first.offset === lines.text.length)) {
    throw refuse("The file is empty. Write {} for the defaults.");
  }
  const cause = /^[^\S\r\n\t ]/.test(lines.text.slice(first.offset))
    ? "this is a no-break space or the like, not an ordinary one"
    : (SYNTAX_FAULTS[jsonc().printParseErrorCode(first.error)] ?? "this cannot be read");
  throw refuse(`Not valid JSON: ${cause}.`, first.offset, first.length);
}

function placeholderFaults(root: Node): Fault[] {
  return membersOf(memberAt(root, ["parity"])?.value).flatMap(({ name, value }) => {
    const node = memberAt(value, ["placeholders"])?.value;
    if (typeof node?.value !== "string" || node.value === "") return [];
    const setting = settingName(["parity", name, "placeholders"]);
    try {
      if (!new RegExp(node.value).test("")) return [];
      return [{ node, message: `${setting} matches empty text, so it would match everywhere.` }];
    } catch (error) {
      return [{ node, message: `${setting} cannot be used. ${messageOf(error)}.` }];
    }
  });
}

/** Reads a tree that has passed validation. */
function configOf(file: string, root: Node, lines: Lines): Config {
  const nodeAt = (...path: string[]): Node | undefined => memberAt(root, path)?.value;
  const setting = <T>(fallback: T, ...path: string[]): T => {
    const node = nodeAt(...path);
    return node ? (jsonc().getNodeValue(node) as T) : fallback;
  };
  const exceptions = (...table: string[]): Exception[] =>
    membersOf(nodeAt(...table)).map(({ name, key, value }) => ({
      name,
      reason: String(value.value).trim(),
      table,
      ...lines.span(key.offset + 1, endOf(key) - 1),
    }));

  const groupOf = ({ name }: JsonMember): ParityGroup => {
    const group = ["parity", name];
    const differences = (kind: string): { byDesign: Exception[]; knownGaps: Exception[] } => ({
      byDesign: exceptions(...group, kind, "byDesign"),
      knownGaps: exceptions(...group, kind, "knownGaps"),
    });
    return {
      name,
      payload: setting([], ...group, "payload"),
      match: setting(["*"], ...group, "match"),
      shared: setting([], ...group, "shared"),
      aliases: setting([], ...group, "aliases"),
      backends: membersOf(nodeAt(...group, "backends")).map((backend) => ({
        name: backend.name,
        files: [],
        mustNotContain: [],
        ...setting({}, ...group, "backends", backend.name),
      })),
      keys: { ...differences("keys"), internal: exceptions(...group, "keys", "internal") },
      services: nodeAt(...group, "services")?.value === false ? false : differences("services"),
      placeholders: setting<string | undefined>(undefined, ...group, "placeholders"),
    };
  };

  const { include, exclude, keys, gates } = DEFAULT_CONFIG;
  return {
    file,
    include: setting(include, "include"),
    exclude: setting(exclude, "exclude"),
    rules: { ...setting<Record<string, Severity>>({}, "rules") },
    keys: { ...keys, ...setting({}, "keys"), external: exceptions("keys", "external") },
    gates: { ...gates, ...setting({}, "gates"), optIn: exceptions("gates", "optIn") },
    tests: { manual: exceptions("tests", "manual") },
    skips: { allow: exceptions("skips", "allow") },
    guards: { exclude: setting([], "guards", "exclude") },
    parity: membersOf(nodeAt("parity")).map(groupOf),
  };
}
