import { PLAIN_SH } from "#formats/shell/modes";
import { type ConfigValue, fieldOf, itemsIn, orElse } from "#languages/facts/config-values";
import type { Place } from "#sources/facts";
import { globMatcher, nameMatcher } from "#support/globs";
import { folderOf } from "#support/paths";
import { configAt } from "../config-files.js";
import { type Environment, isGiven, withMentions } from "../environment.js";
import type { Launch, ProgramCall, TaskLine } from "../launch.js";
import { nearestFile } from "../nearest-file.js";
import { readOptions } from "../options.js";
import { pathIn } from "../selection/stages.js";
import type { Tool } from "../types.js";
import { textsOf } from "./projects.js";
import { otherPythonTests } from "./tool.js";

/** What tox 4 passes on unasked, beside what describes the machine. */
const PASSED = nameMatcher(
  "PIP_* VIRTUALENV_* UV_* *_PROXY SSL_* REQUESTS_CA_BUNDLE CURL_CA_BUNDLE PKG_CONFIG* TOX_* CC* CFLAGS CPPFLAGS CXX LD* NETRC PYTHON*".split(
    " ",
  ),
);
const FACTORS = /^([\w.{},!-]+):\s+/;

export const tox: Tool = { name: "tox", programs: { tox: readTox } };

function readTox(call: ProgramCall): Launch[] {
  const { repository, cwd = "", args } = call;
  const dashes = args.findIndex(({ value }) => value === "--");
  const options = readOptions(dashes < 0 ? args : args.slice(0, dashes), ["-e", "-c", "--conf"]);
  const given =
    dashes < 0
      ? ""
      : args
          .slice(dashes + 1)
          .map(({ value }) => `"${value}"`)
          .join(" ");
  if (options.has("--notest", "--version", "-l", "-a")) return [];
  const named = options.values("-c", "--conf").at(-1);
  const file = named === undefined ? nearestFile(repository, cwd, "tox.ini") : call.resolve(named);
  const config = file?.endsWith(".ini") ? configAt(repository, file) : undefined;
  if (file === undefined || config?.kind !== "table") return otherPythonTests(call);
  const chosen = options.values("-e").flatMap((list) => list.split(","));
  const isSpelt = chosen.length > 0 && !options.isComputed("-e");
  // Which environments a machine runs by default depends on its interpreters and on plugins.
  const sections = [...config.fields.keys()]
    .filter((name) => name.startsWith("testenv:"))
    .map((name) => name.slice("testenv:".length));
  const listed = textsOf(
    orElse(fieldOf(config, "tox", "envlist"), fieldOf(config, "tox", "env_list")),
  ).join();
  const envs = isSpelt
    ? chosen
    : ["", ...sections.filter((name) => options.has("-e") || listed.includes(name))];
  return envs.flatMap((env) => {
    const section = [...config.fields.keys()].find(
      (name) => name.startsWith("testenv:") && namesEnv(name.slice("testenv:".length), env),
    );
    const setting = (...names: string[]): ConfigValue =>
      [section ?? "", "testenv"]
        .flatMap((each) => names.map((name) => fieldOf(config, each, name)))
        .reduce(orElse);
    const lines = itemsIn(setting("commands")).flatMap((item) => lineOf(item, env, given));
    const [first] = lines;
    if (!first) return [];
    if (lines.some(({ text }) => text.startsWith("$_"))) return otherPythonTests(call);
    const folder = (textsOf(setting("changedir", "change_dir"))[0] ?? ".").replace(
      /\{tox(?:inidir|_root)\}/,
      ".",
    );
    const passed = passedOn(call.environment, setting("passenv", "pass_env"), first.place);
    const environment = withMentions(
      passed,
      () => textsOf(setting("setenv", "set_env")).join(" "),
      first.place,
    );
    const doubt =
      !isSpelt && env !== "" && !listed.includes(env)
        ? "the name of its tox environment is computed"
        : undefined;
    return {
      kind: "task",
      name: `tox ${env || "testenv"}`,
      place: first.place,
      cwd: pathIn(folderOf(file), folder),
      environment,
      lines,
      doubt,
    };
  });
}

/** A section's name may hold alternatives, as in `py{311,312}-lint`. */
function namesEnv(section: string, env: string): boolean {
  return (
    section === env ||
    (env !== "" && section.includes("{") && globMatcher(section.replaceAll(" ", ""))(env))
  );
}

/** A line that starts with factors, as in `lint: ruff check`, is for the environments that have them. */
function lineOf(item: ConfigValue, env: string, given: string): (TaskLine & { place: Place })[] {
  if (item.kind !== "text" || !item.place) return [];
  const [prefix = "", factors] = FACTORS.exec(item.text) ?? [];
  const has = (factor: string): boolean =>
    env.split("-").includes(factor.replace("!", "")) !== factor.startsWith("!");
  const applies =
    factors === undefined ||
    env === "" ||
    factors.includes("{") ||
    factors.split(",").some((each) => each.split("-").every(has));
  const written = item.text.slice(prefix.length);
  const text = written
    .replace(/^- */, "")
    .replace(
      /\{posargs(?::([^{}]*(?:\{[^}]*\}[^{}]*)*))?\}|\[\]/g,
      (_, usual?: string) => given || (usual ?? ""),
    )
    .replace(/\{tox(?:inidir|_root)\}/g, ".")
    .replace(/\{env_?python\}/g, "python")
    .replace(/\{env_?bin_?dir\}\/|\{tty:[^}]*\}/g, "")
    .replaceAll("{/}", "/")
    .replace(/\{[^{}]*\}/g, () => "$_");
  return applies
    ? [
        {
          ...item.place,
          place: item.place,
          text,
          mode: PLAIN_SH,
          isOptional: written.startsWith("-"),
        },
      ]
    : [];
}

/** A test gets only the keys that `passenv` lists. */
function passedOn(base: Environment, listed: ConfigValue, commands: Place): Environment {
  const names = textsOf(listed).flatMap((line) => line.replace(FACTORS, "").split(/[\s,]+/));
  if (names.some((name) => name.includes("{"))) return base;
  const [first] = itemsIn(listed);
  const place = (first?.kind === "text" ? first.place : undefined) ?? commands;
  const isListed = nameMatcher(names.map((name) => name.toUpperCase()));
  return (key) => {
    if (isListed(key.toUpperCase()) || PASSED(key.toUpperCase())) return base(key);
    const given = base(key).find(isGiven);
    return given ? [{ state: "removed", by: "tox", place, given }] : [{ state: "unset" }];
  };
}
