// The keys that pydantic's settings classes read.
import type { Throws } from "#sources/facts";
import { isVariableName } from "#sources/key-names";
import type { Access, EnvFileLoad } from "../facts/script.js";
import { patternIn, type PythonKeys } from "./collector.js";
import { envPathsAt } from "./libraries.js";
import { assignedValue, bindingsOf, importedName } from "./scope.js";
import { callsOf, errorAt, joinedErrors } from "./startup.js";
import { assignmentIn, elementsIn, textIn, writtenName } from "./syntax.js";
import { descendantsOf, type Py, type PyNode, type PythonTree } from "./tree.js";

type Class = Py<"ClassDef">;

const BASE = /^pydantic(?:_settings|\.v1|\.env_settings)?\.(?:main\.)?BaseSettings$/;
/** With one of these, a field may get its value from somewhere else. */
const OTHER_SOURCE =
  /secrets_dir|_file\b(?<!env_file)|customise_sources|validator|__init__|alias_generator|cli_parse_args/;

/** Gives the env files that the classes load. */
export function collectSettingsClasses(keys: PythonKeys): EnvFileLoad[] {
  const { tree } = keys;
  const classes = tree.nodes("ClassDef");
  return classes.flatMap((node): EnvFileLoad | [] => {
    const lineage = classLineage(tree, node);
    const bases = lineage.flatMap((each) => each.bases).map((base) => importedName(tree, base));
    const inherits = bases.some((name) => !BASE.test(name) && /(?:Settings|Config)\w*$/.test(name));
    if (!inherits && !bases.some((name) => BASE.test(name))) return [];
    const option = (name: string): PyNode | undefined =>
      lineage.map((each) => optionOf(tree, each, name)).find(Boolean);
    const written = option("env_prefix");
    const prefix = written ? patternIn(tree, written) : inherits ? "*" : "";
    const calls = callsOf(tree, node, node.name);
    const isBase = classes.some(
      (other) => other !== node && classLineage(tree, other).includes(node),
    );
    if (isBase && calls.length === 0) return [];
    // The fields that it takes from another module get its prefix.
    if (inherits && written && prefix !== "") keys.families.add(`${prefix.toUpperCase()}*`);
    const isSure =
      !inherits && !lineage.some((each) => OTHER_SOURCE.test(tree.textOf(tree.span(each))));
    const failure = isSure
      ? joinedErrors([{ thrownBy: [node.name] }, ...calls.map((call) => errorAt(tree, call))])
      : {};
    const delimiter = option("env_nested_delimiter");
    const sensitive = option("case_sensitive");
    const names = {
      isExact: sensitive?.nodeType === "Constant" && sensitive.value === true,
      prefix: option("alias_generator") ? "*" : prefix,
      delimiter: delimiter && patternIn(tree, delimiter),
    };
    for (const field of fieldsOf(lineage))
      collectField(keys, field, { ...names, failure, isKnown: !inherits || !!written });
    const file = option("env_file");
    return file ? { ...tree.span(node), paths: envPathsAt(tree, assignedValue(tree, file)) } : [];
  });
}

/** A class and those of the same module that it extends. */
function classLineage(tree: PythonTree, node: Class, depth = 0): Class[] {
  const bases = depth < 8 ? node.bases.flatMap((base) => classNamed(tree, base) ?? []) : [];
  return [
    node,
    ...bases.flatMap((base) => (base === node ? [] : classLineage(tree, base, depth + 1))),
  ];
}

function classNamed(tree: PythonTree, node: PyNode): Class | undefined {
  const [{ node: found } = { node }] = bindingsOf(tree, node);
  return found.nodeType === "ClassDef" ? found : undefined;
}

/** From `model_config`, the class's keywords, or the inner `Config` of version 1. */
function optionOf(tree: PythonTree, node: Class, name: string): PyNode | undefined {
  const inner = node.body.flatMap((each) =>
    each.nodeType === "ClassDef" && each.name === "Config" ? each.body : each,
  );
  const valueOf = (wanted: string): PyNode | undefined =>
    inner
      .map(assignmentIn)
      .find((each) => each?.targets.some((target) => writtenName(target) === wanted))?.value;
  const written = valueOf("model_config");
  const config = written && assignedValue(tree, written);
  if (config?.nodeType === "Dict")
    return config.values[config.keys.findIndex((key) => textIn(key) === name)];
  const isSpelt =
    !config ||
    (config.nodeType === "Call" &&
      /(?:ConfigDict|dict)$/.test(writtenName(config.func) ?? "") &&
      config.keywords.every(({ arg }) => arg));
  const keywords = [...(config?.nodeType === "Call" ? config.keywords : []), ...node.keywords];
  // What is not spelt out may hold any of these.
  return (
    keywords.find(({ arg }) => arg === name)?.value ??
    valueOf(name) ??
    (isSpelt || name === "alias_generator" ? undefined : config)
  );
}

function fieldsOf(lineage: readonly Class[]): Py<"AnnAssign">[] {
  const fields = lineage
    .toReversed()
    .flatMap(({ body }) => body.filter((each) => each.nodeType === "AnnAssign"));
  const named = fields.map((field) => [writtenName(field.target) ?? "_", field] as const);
  return [...new Map(named.filter(([name]) => !/^(?:_|model_config$)/.test(name))).values()];
}

interface Naming {
  /** `case_sensitive`. */
  isExact: boolean;
  prefix: string;
  delimiter?: string;
  failure: Throws;
  /** The class is known to be a settings class. */
  isKnown: boolean;
}

function collectField(keys: PythonKeys, field: Py<"AnnAssign">, naming: Naming, depth = 0): void {
  const { tree } = keys;
  const { target, annotation, value } = field;
  const type = tree.textOf(tree.span(annotation));
  if (/^(?:\w+\.)?ClassVar\b/.test(type)) return;
  const described = [...(value ? [value] : []), ...descendantsOf(annotation)].find(
    (each): each is Py<"Call"> =>
      each.nodeType === "Call" && /(?:^|\.)Field$/.test(writtenName(each.func) ?? ""),
  );
  const keyword = (...names: string[]): PyNode | undefined =>
    names.map((name) => described?.keywords.find(({ arg }) => arg === name)?.value).find(Boolean);
  const given =
    described && described === value
      ? (described.args[0] ?? keyword("default", "default_factory"))
      : (value ?? keyword("default", "default_factory"));
  const hasDefault = given !== undefined && tree.textOf(tree.span(given)) !== "...";
  const models = descendantsOf(annotation).flatMap((each) => classNamed(tree, each) ?? []);
  const alias =
    keyword("validation_alias", "alias") ??
    (tree.text.includes("pydantic_settings") ? undefined : keyword("env"));
  const aliases =
    alias && (alias.nodeType === "Call" ? alias.args : (elementsIn(alias) ?? [alias]));
  const mayNest =
    naming.delimiter !== undefined && !/^(?:str|int|float|bool|SecretStr|Path)\b/.test(type);
  const isNeeded =
    !hasDefault && !mayNest && !/Optional|None/.test(type) && (aliases?.length ?? 1) === 1;
  const written = hasDefault ? keys.hide(given) : undefined;
  const access: Access = {
    role: "read",
    via: "pydantic",
    ...(isNeeded ? naming.failure : { optional: true }),
    ...(hasDefault && {
      default: written ? { start: written.start, end: written.end } : "computed",
    }),
  };
  const cased = (name: string): string => (naming.isExact ? name : name.toUpperCase());
  const own = cased(naming.prefix + (writtenName(target) ?? ""));
  const add = (key: string, node: PyNode, span = tree.span(node)): void => {
    keys.taken.add(node);
    if (!isVariableName(key) || !naming.isKnown) keys.families.add(key);
    else
      keys.sites.push({
        ...span,
        ...access,
        key,
        ...(!naming.isExact && { anyCase: true }),
        ...(tree.textOf(span) !== key && { isImplied: true }),
      });
  };
  for (const each of aliases ?? []) {
    const text = textIn(each);
    if (text === undefined) keys.add(each, { ...access, throws: undefined, thrownBy: undefined });
    else add(cased(depth > 0 ? naming.prefix + text : text), each, tree.innerSpan(each));
  }
  // Some settings let a field be given by its own name too.
  if (!aliases) add(own, target);
  else if (/_by_name/.test(tree.text)) keys.families.add(own);
  if (!mayNest) return;
  const prefix = cased(`${aliases ? (textIn(aliases[0]) ?? "*") : own}${naming.delimiter ?? ""}`);
  const [model, another] = models;
  if (!model || another || depth > 3 || /\b(?:dict|Dict|list|List)\b/.test(type))
    keys.families.add(`${prefix}*`);
  else
    for (const inner of fieldsOf(classLineage(tree, model)))
      collectField(keys, inner, { ...naming, prefix, failure: {} }, depth + 1);
}
