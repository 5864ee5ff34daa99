import fs from "node:fs";
import { describe, expect, test } from "vitest";
import {
  applySuppressions,
  ESLINT_SUPPRESSIONS,
  OWN_SUPPRESSIONS,
  pruneSuppressions,
  readSuppressions,
  suppressAll,
} from "#suppressions/suppressions";
import { livegate, run } from "../support/cli.js";
import { createProject } from "../support/project.js";

const problem = (file: string, rule = "no-drifted-env-key", severity = "error") => ({
  file,
  rule,
  severity,
});
const ALL = () => true;
const DRIFT = "livegate/no-drifted-env-key";

describe("the suppressions files", () => {
  const stored = (entries: object) =>
    createProject({ "a.js": "", "b.js": "", [ESLINT_SUPPRESSIONS]: JSON.stringify(entries) });

  test("accept up to their count, and past it report every finding of the rule", () => {
    const suppressions = readSuppressions(stored({ "a.js": { [DRIFT]: { count: 2 } } }).root);
    const [a, b] = [problem("a.js"), problem("b.js")];
    expect(applySuppressions(suppressions, [a, a, b])).toEqual({
      problems: [b],
      suppressed: [a, a],
      unused: [],
    });
    expect(applySuppressions(suppressions, [a, a, a]).problems).toHaveLength(3);
    expect(applySuppressions(suppressions, [a], () => true).unused).toEqual([
      { source: ESLINT_SUPPRESSIONS, file: "a.js", rule: "no-drifted-env-key", count: 1 },
    ]);
  });

  test("are pruned only of livegate's entries, and only within the scope", () => {
    const other = { eqeqeq: { count: 5 } };
    const ours = { [DRIFT]: { count: 3 } };
    const project = stored({
      "a.js": { ...other, ...ours },
      "b.js": ours,
      "gone.js": { ...other, ...ours },
      "went.js": ours,
    });
    pruneSuppressions(readSuppressions(project.root), [problem("a.js")], (file) => file !== "b.js");
    expect(JSON.parse(project.read(ESLINT_SUPPRESSIONS))).toEqual({
      "a.js": { ...other, [DRIFT]: { count: 1 } },
      "b.js": ours,
      "gone.js": other,
    });
  });

  test("are not written when nothing changes", () => {
    const project = createProject({ "a.js": "" });
    expect(suppressAll(readSuppressions(project.root), [], [], ALL)).toEqual([]);
    expect(fs.readdirSync(project.root)).toEqual(["a.js", "node_modules"]);
  });

  test("keep a warning in ESLint's file if ESLint put it there", () => {
    const project = stored({ "a.js": { [DRIFT]: { count: 1 } } });
    const warning = problem("a.js", "no-drifted-env-key", "warning");
    expect(suppressAll(readSuppressions(project.root), [warning, warning], [], ALL)).toEqual([
      ESLINT_SUPPRESSIONS,
    ]);
  });

  test.each([
    [ESLINT_SUPPRESSIONS, {}],
    [ESLINT_SUPPRESSIONS, { ".oxlintrc.json": "{}", "web/eslint.config.js": "" }],
    [ESLINT_SUPPRESSIONS, { ".oxlintrc.json": "livegate", "eslint.config.js": "livegate" }],
    [OWN_SUPPRESSIONS, { ".oxlintrc.json": "livegate" }],
    [OWN_SUPPRESSIONS, { "web/eslint.config.js": "livegate" }],
  ])("hold errors in %s beside %j", (name, files) => {
    const suppressions = readSuppressions(createProject(files).root);
    expect(suppressAll(suppressions, [problem("a.js")], Object.keys(files), ALL)).toEqual([name]);
  });

  test.each(["utf8", "utf16le"])("keep a byte-order mark and CRLF in %s", (encoding) => {
    const saved = (text) => Buffer.from(`\uFEFF${text.replaceAll("\n", "\r\n")}\r\n`, encoding);
    const project = createProject({ [ESLINT_SUPPRESSIONS]: saved("{\n}") });
    suppressAll(readSuppressions(project.root), [problem("a.js")], [], ALL);
    const entries = { "a.js": { [`livegate/${problem("a.js").rule}`]: { count: 1 } } };
    expect(fs.readFileSync(project.path(ESLINT_SUPPRESSIONS))).toEqual(
      saved(JSON.stringify(entries, undefined, 2)),
    );
  });

  test.each([
    ["{\n<<<<<<< HEAD", "is not valid JSON at line 2, which starts a merge conflict"],
    [`{\n"a.js": {},\n}`, "is not valid JSON at line 3"],
    ["", "is not valid JSON: it is empty"],
    ["[]", "must be an object"],
    [`{ "a.js": null }`, "The entry for a.js must be an object"],
    [`{ "a.js": { "eqeqeq": { "count": "1" } } }`, "eqeqeq in a.js needs a whole number"],
  ])("are refused if they hold %s", (text, message) => {
    const { root } = createProject({ [OWN_SUPPRESSIONS]: text });
    expect(() => readSuppressions(root)).toThrow(new RegExp(`^${OWN_SUPPRESSIONS}.* ${message}`));
  });
});

describe("beside the real ESLint", () => {
  const WITH_PLUGIN = `import livegate from "eslint-plugin-livegate";
    export default [livegate.configs.recommended, { rules: { eqeqeq: "error" } }];`;
  const DRIFTED = `process.env.KILN_FIRING_TIMOUT = "1";\n`;
  const RETYPED = `export const first = process.env.KILN_FIRING_TIMEOUT;\n`;

  function adopter(config = WITH_PLUGIN) {
    const project = createProject(
      {
        "package.json": `{ "type": "module" }`,
        "eslint.config.js": config,
        "keys.js": `export const TIMEOUT_ENV = "KILN_FIRING_TIMEOUT";\nexport const timeout = process.env[TIMEOUT_ENV];\n`,
        "drifted.js": DRIFTED,
        "retyped.js": RETYPED,
      },
      { link: ["eslint", "eslint-plugin-livegate"] },
    );
    const eslint = (...args: string[]) =>
      run(project.root, process.execPath, ["node_modules/eslint/bin/eslint.js", ...args]);
    const check = (...args: string[]) => livegate(project.root, "check", ...args);
    return { ...project, eslint, check };
  }

  test("both write the same file, and each honours the other's", async () => {
    const project = adopter();
    project.write({ "loose.js": "export const same = (a, b) => a == b;" });
    await project.eslint("--suppress-all");
    const written = project.read(ESLINT_SUPPRESSIONS);
    expect(written).toContain(DRIFT);
    expect((await project.check()).status).toBe(0);

    project.remove(ESLINT_SUPPRESSIONS);
    await project.eslint("--suppress-rule", "eqeqeq");
    await project.check("--suppress-all");
    expect(project.read(ESLINT_SUPPRESSIONS)).toBe(written);
    expect((await project.eslint()).status).toBe(0);
  });

  test("old errors and warnings pass, new ones fail, and mended ones must be pruned", async () => {
    const project = adopter();
    const strictly = async () => (await project.check("--max-warnings", "0")).status;
    expect(await strictly()).toBe(1);
    await project.check("--suppress-all");
    expect(await strictly()).toBe(0);

    project.write({ "retyped.js": RETYPED + RETYPED.replace("first", "second") });
    expect(await strictly()).toBe(1);
    project.write({ "retyped.js": RETYPED, "drifted.js": DRIFTED + DRIFTED });
    expect([await strictly(), (await project.eslint()).status]).toEqual([1, 1]);

    project.write({ "drifted.js": "" });
    expect([await strictly(), (await project.eslint()).status]).toEqual([2, 2]);
    await project.check("--prune-suppressions");
    expect([await strictly(), (await project.eslint()).status]).toEqual([0, 0]);
  });

  test("ESLint passes accepted warnings, with its cache too, and fails on the next", async () => {
    const project = adopter(
      WITH_PLUGIN.replace("[livegate", "[livegate.configs.deployment, livegate"),
    );
    const silenced = `// eslint-disable-next-line livegate/no-retyped-env-key\n${RETYPED.replace("first", "quiet")}`;
    project.write({
      ".gitignore": ".eslintcache",
      "livegate.config.json": `{ "rules": { "no-unread-env-key": "warn" } }`,
      "drifted.js": "",
      "retyped.js": RETYPED + silenced,
      ".env.example": "KILN_GLAZE_COLOUR=red\n",
    });
    const warnings = async () =>
      (await project.eslint("--cache", "--format", "json"))
        .json()
        .flatMap(({ messages }) => messages);
    expect(await warnings()).toHaveLength(2);
    await project.check("--suppress-all");
    expect(await warnings()).toEqual([]);

    project.write({
      "retyped.js": RETYPED + silenced + RETYPED.replace("first", "second"),
      ".env.example": "KILN_GLAZE_COLOUR=red\nKILN_DOOR_LOCK=1\n",
    });
    expect(await warnings()).toHaveLength(4);
  });

  test("an ESLint that does not run livegate is not disturbed", async () => {
    const project = adopter(`export default [{ rules: { eqeqeq: "error" } }];`);
    await project.check("--suppress-all");
    expect([(await project.check()).status, (await project.eslint()).status]).toEqual([0, 0]);
  });
});
