import type * as Valibot from "valibot";
import { DEFAULT_CONFIG } from "./defaults.js";
import { RECOMMENDED, RULE_NAMES } from "./rules.js";

type Schema<T = unknown> = Valibot.GenericSchema<T>;

/** Neither absolute, nor above the root, nor written with Windows separators. */
const ROOT_RELATIVE = /^(?!!?(?:\/|[A-Za-z]:[/\\]|\.\.(?:\/|$)))(?!.*\\[\w*])(?!!?\s*$)/;
const NOT_BLANK = /\S/;

const exceptionTables = new WeakSet<object>();

export function isExceptionTable(schema: object): boolean {
  return exceptionTables.has(schema);
}

/**
 * Every setting, for the validator and for the JSON Schema. It is handed valibot so that a project
 * with no configuration never loads it. A message continues the setting's name.
 */
export function describeSettings(v: typeof Valibot): Schema {
  const described = (description: string, schema: Schema): Schema =>
    v.pipe(schema, v.description(description));
  const optional = (description: string, schema: Schema, fallback?: unknown): Schema =>
    v.optional(described(description, schema), fallback);
  const some = (item: Schema): Schema => v.pipe(v.array(item), v.minLength(1, "must not be empty"));

  const text = v.pipe(v.string(), v.regex(NOT_BLANK, "must not be blank"));
  const glob = v.pipe(
    v.string(),
    v.regex(ROOT_RELATIVE, "must be a path or glob inside the root, written with /"),
  );
  const needsReason = "needs a reason: a string that says why it is an exception";
  const reason = v.pipe(v.string(needsReason), v.regex(NOT_BLANK, needsReason));
  const table = (description: string): Schema => {
    const schema = described(description, v.record(v.string(), reason));
    exceptionTables.add(schema);
    return v.optional(schema);
  };
  const differences = (what: string): Record<string, Schema> => ({
    byDesign: table(`${what} that only some backends are meant to have, each with the reason.`),
    knownGaps: table(`${what} that some backends still lack, each with the issue that tracks it.`),
  });

  const backend = v.strictObject({
    files: described("Globs for the files that make up this backend.", some(glob)),
    service: optional("Compare only the keys that reach this service.", text),
    mustNotContain: optional("Texts that no file of this backend may hold.", v.array(text)),
  });

  const group = v.strictObject({
    payload: described("Globs for the code that every backend runs.", some(glob)),
    match: optional("The keys to compare; * stands for any text.", some(text), ["*"]),
    shared: optional("Globs for files that count for every backend.", v.array(glob)),
    backends: described(
      "Two or more ways of deploying that code, by name.",
      v.pipe(v.record(v.string(), backend), v.minEntries(2, "needs two backends or more")),
    ),
    aliases: optional(
      "Lists of the names that one service has in different backends.",
      v.array(v.pipe(v.array(text), v.minLength(2, "needs two names or more"))),
    ),
    keys: optional(
      "Declared differences between the backends' keys.",
      v.strictObject({
        ...differences("Keys"),
        internal: table("Keys that the payload sets for itself, each with the reason."),
      }),
    ),
    services: optional(
      "Declared differences between the backends' services, or false not to compare services.",
      v.union(
        [v.strictObject(differences("Services")), v.literal(false)],
        "must be an object or false",
      ),
    ),
    placeholders: optional(
      "A regular expression for template tokens that no backend's file may still hold.",
      text,
    ),
  });

  const severity = v.picklist(["off", "warn", "error"]);
  const { include, keys, gates } = DEFAULT_CONFIG;
  return v.strictObject({
    $schema: optional("Where editors find this schema.", v.string()),
    include: optional("Globs for the files to read.", some(glob), include),
    exclude: optional("Globs for files not to read.", v.array(glob)),
    rules: optional(
      "Severities for the command and the language server. ESLint takes its own.",
      v.strictObject(
        Object.fromEntries(
          RULE_NAMES.map((name) => [name, v.optional(severity, RECOMMENDED[name])]),
        ),
      ),
    ),
    keys: optional(
      "How env keys are found and compared.",
      v.strictObject({
        constantNames: optional(
          "Names of constants that hold an env key; * stands for any text.",
          v.array(text),
          keys.constantNames,
        ),
        readers: optional(
          "Functions or methods that read the key given as their first argument: getSetting, config.get.",
          v.array(text),
        ),
        writers: optional(
          "Functions or methods that set the key given as their first argument.",
          v.array(text),
        ),
        match: optional(
          "evidence reports a key that is given under one name and read under another. token-run also reports any string that shares two consecutive words with a constant.",
          v.picklist(["evidence", "token-run"]),
          keys.match,
        ),
        retyped: optional(
          "importable lets a test spell out a key whose constant is not exported. all reports that too.",
          v.picklist(["importable", "all"]),
          keys.retyped,
        ),
        external: table(
          "Keys that are read or set outside this repository, each with the reason; * stands for any text.",
        ),
      }),
    ),
    gates: optional(
      "Conditions that decide whether a test runs.",
      v.strictObject({
        report: optional(
          "suspect reports a gate where the repository contradicts itself. dormant adds every gate that no CI job opens, and all every gate on the environment.",
          v.picklist(["suspect", "dormant", "all"]),
          gates.report,
        ),
        optIn: table("Keys that are deliberate switches for tests, each with the reason."),
      }),
    ),
    tests: optional(
      "Which tests CI is meant to run.",
      v.strictObject({
        manual: table("Globs for test files that are only run by hand, each with the reason."),
      }),
    ),
    skips: optional(
      "What livegate skips accepts.",
      v.strictObject({
        allow: table("Texts that an allowed skip's reason holds, each with why it is allowed."),
      }),
    ),
    guards: optional(
      "How livegate guards runs tests.",
      v.strictObject({
        exclude: optional(
          "Globs for what to leave out of the copy of the project that guards run in.",
          v.array(glob),
        ),
      }),
    ),
    parity: optional(
      "Groups of backends that run the same code, by name.",
      v.record(v.string(), group),
    ),
  });
}
