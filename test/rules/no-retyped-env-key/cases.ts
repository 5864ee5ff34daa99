// Builders of cases. In their code, «guillemets» mark a reported key.
import { Lines } from "#support/lines";

export const KEYS = `export const PORT_ENV = "MILL_PORT";\nexport const HOST_ENV = "MILL_HOST";\n`;
export const CJS_KEYS = `exports.PORT_ENV = "MILL_PORT";\nexports.HOST_ENV = "MILL_HOST";\n`;
export const IMPORT = `import { PORT_ENV } from "./keys.js";`;
export const READ = "export const port = process.env.«MILL_PORT»;";
export const FIXED = "export const port = process.env[PORT_ENV];";
export const JSX = { languageOptions: { parserOptions: { ecmaFeatures: { jsx: true } } } };

export const lines = (...parts) => `${parts.join("\n")}\n`;
export const json = (value) => `${JSON.stringify(value)}\n`;

/** A project with `src/keys`, unless `beside` replaces it. The linted file is `code`. */
export function project(name, code, { file = "src/use.js", beside = {}, ...options } = {}) {
  const typescript = /\.[cm]?tsx?$/.test(file);
  const hasKeys = Object.keys(beside).some((other) => /keys[./]/.test(other));
  const all = {
    ...(hasKeys ? {} : { [`src/keys.${typescript ? "ts" : "js"}`]: KEYS }),
    ...beside,
    [file]: code.replace(/[«»]/g, ""),
  };
  const files = Object.entries(all)
    .map(([path, text]) => `-- ${path} --\n${text.replace(/\n?$/, "\n")}`)
    .join("");
  return { name, files, typescript, ...options };
}

/** The place of each «key». */
function placesIn(code) {
  const text = new Lines(code.replace(/[«»]/g, ""));
  return [...code.matchAll(/«(.*?)»/g)].map(({ index, 1: key }, count) => {
    const { line, column } = text.positionAt(index - count * 2);
    return { line, column, endLine: line, endColumn: column + key.length };
  });
}

export function reports(messageId, name, code, options = {}, more = {}) {
  const errors = placesIn(code).map((place) => ({ messageId, ...place, ...more }));
  return { ...project(name, code, options), errors };
}

export function fixes(name, code, output, options) {
  return { ...reports("retyped", name, code, options), output: output.replace(/\n?$/, "\n") };
}

export function suggests(messageId, name, code, output, { data, ...options } = {}) {
  const suggestion = { messageId, output: output.replace(/\n?$/, "\n") };
  if (data) suggestion.data = { constant: "PORT_ENV", ...data };
  return reports("retyped", `${messageId}: ${name}`, code, options, { suggestions: [suggestion] });
}

/** A statement below an import that is already there. */
export const spelling = (name, before, after, options) =>
  fixes(name, lines(IMPORT, before), lines(IMPORT, after), options);

/** The plain read, which gains this import. */
export const imports = (name, statement, options) =>
  fixes(name, READ, lines(statement, "", FIXED), options);

/** The same, where the import is only suggested. */
export const risky = (messageId, name, options, statement = IMPORT) =>
  suggests(messageId, name, READ, lines(statement, "", FIXED), options);

export const declaredAs = (code, file = "src/keys.js") => ({ beside: { [file]: code } });
export const usedAs = (declaration, use, file) =>
  declaredAs(lines(declaration, `export const read = () => process.env[${use}];`), file);
export const TS = { file: "src/use.ts" };

export function workspace(
  manifest,
  { table = "dependencies", more = {}, file = "app/use.ts" } = {},
) {
  return {
    file,
    beside: {
      "app/package.json": json({ name: "app", [table]: { "@mill/core": "*" } }),
      "core/package.json": json({ name: "@mill/core", ...manifest }),
      "core/src/keys.ts": KEYS,
      ...more,
    },
  };
}

export const from = (specifier) => `import { PORT_ENV } from "${specifier}";`;
export const compiled = (compilerOptions) => ({
  ...TS,
  beside: { "tsconfig.json": json({ compilerOptions }) },
});
export const CJS = { file: "src/use.cjs", beside: { "src/keys.js": CJS_KEYS } };
export const REQUIRE = `const { PORT_ENV } = require("./keys");`;

export const below = (name, header, attached = [], options = {}) =>
  fixes(
    name,
    lines(...header, ...attached, READ),
    lines(...header, IMPORT, "", ...attached, FIXED),
    options,
  );

export const joins = (name, before, after, use = "PORT_ENV", options = {}) =>
  fixes(
    name,
    lines(before, READ),
    lines(after, `export const port = process.env[${use}];`),
    options,
  );
