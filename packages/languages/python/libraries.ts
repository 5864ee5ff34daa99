// Keys that reach the environment through a library or through the project's own functions.
import { isKeyShaped } from "#sources/key-names";
import type { Callee, EnvFileLoad, FixedText, KeyArgument, Slot } from "../facts/script.js";
import { whenUnsetAt } from "./accesses.js";
import { KEYWORD, patternIn, type PythonKeys } from "./collector.js";
import { importedName, pyReferenceOf } from "./scope.js";
import { errorAt } from "./startup.js";
import {
  argumentOf,
  assignmentIn,
  defAround,
  elementsIn,
  isOptionalCode,
  textIn,
  writtenName,
} from "./syntax.js";
import { parentOf, type Py, type PyNode, type PythonTree } from "./tree.js";

const READER_CLASS =
  /^(?:environ\.(?:FileAware)?Env|environs\.(?:FileAware)?Env|starlette\.config\.Config|decouple\.(?:Auto)?Config)$/;
const READER_METHODS =
  "get get_value str bytes bool int float decimal json list tuple dict url path db db_url cache cache_url email email_url search_url enum uuid timedelta log_level dj_db_url".split(
    " ",
  );
/** These may read any key, by a name that they work out. */
const LOADERS =
  /^(?:dynaconf|configargparse|environ\.(?:config|to_config)|omegaconf|hydra|everett|goodconf|typed_settings)\b/;
const LOADS_ENV_FILE =
  /^(?:dotenv\.(?:load_dotenv|dotenv_values|read_dotenv)|decouple\.(?:config|AutoConfig)|starlette\.config\.Config)$/;
const NAMES_KEY = /key|name|var|env|setting/i;

export function collectLibraryReads(keys: PythonKeys): void {
  const { tree } = keys;
  for (const call of tree.nodes("Call")) {
    const name = importedName(tree, call.func);
    const key = argumentOf(call, 0, "option");
    if (READER_CLASS.test(name)) collectReader(keys, call);
    else if (name === "decouple.config" && key) {
      const fallback = argumentOf(call, 1, "default");
      keys.add(key, {
        role: "read",
        via: "decouple",
        ...(fallback
          ? { ...whenUnsetAt(keys, call, fallback), optional: true }
          : errorAt(tree, call)),
      });
    } else if (LOADERS.test(name)) keys.unseenReads.push({ ...tree.span(call), how: "proxy" });
    else if (writtenName(call.func)?.endsWith(".from_prefixed_env"))
      keys.families.add(`${textIn(argumentOf(call, 0, "prefix")) ?? "FLASK"}_*`);
    for (const { arg, value } of call.keywords) {
      if (arg === "auto_envvar_prefix") keys.families.add(`${patternIn(tree, value)}_*`);
      if (arg !== "envvar") continue;
      for (const each of elementsIn(value) ?? [value])
        keys.add(each, { role: "read", via: "envvar", optional: true });
    }
  }
}

/** `env = environ.Env()` makes `env` and its methods readers, here and wherever it is imported. */
function collectReader(keys: PythonKeys, call: Py<"Call">): void {
  const { tree } = keys;
  const name = writtenName(assignmentIn(parentOf(call))?.targets[0] ?? call);
  if (name === undefined || defAround(call) || /\bprefix(?:ed)?\b/.test(tree.text)) {
    keys.unseenReads.push({ ...tree.span(call), how: "proxy" });
    return;
  }
  // Its keywords give keys their defaults.
  const throws = call.keywords.length === 0 && { throws: true as const };
  for (const each of [name, ...READER_METHODS.map((method) => `${name}.${method}`)])
    keys.wrappers.push({ name: each, slot: { index: 0 }, reaches: "read", ...throws });
  for (const keyword of call.keywords)
    keys.addKeyword(keyword, { role: "read", via: "environ", optional: true });
}

/** The arguments that are keys if their functions prove to be wrappers, and the functions that pass one on. */
export function collectKeyArguments(keys: PythonKeys): KeyArgument[] {
  const { tree } = keys;
  const used = new Set(keys.uses.map(({ start }) => start));
  return tree.nodes("Call").flatMap((call) => {
    const text = writtenName(call.func);
    const given: [PyNode, Slot][] = [
      ...call.args.slice(0, 2).map((node, index): [PyNode, Slot] => [node, { index }]),
      ...call.keywords
        .filter(({ arg }) => NAMES_KEY.test(arg ?? ""))
        .map(({ arg, value }): [PyNode, Slot] => [value, { index: KEYWORD, property: arg }]),
    ];
    return given.flatMap(([node, slot]): KeyArgument | [] => {
      if (text === undefined || keys.taken.has(node)) return [];
      const [written, key] = [writtenName(node) ?? "", textIn(node)];
      const isConstant = /(?:^|\.)[A-Z][A-Z\d_]+(?:\.value)?$/.test(written);
      const isForEnv = /env/i.test(text) && slot.index === 0;
      if (
        key === undefined ? !isConstant && !isForEnv && !NAMES_KEY.test(written) : !isKeyShaped(key)
      )
        return [];
      const reference = pyReferenceOf(tree, call.func);
      if (/^(?:os|posix)$/.test(reference?.from ?? "") || (!reference && !isForEnv)) return [];
      const callee: Callee = {
        name: reference?.path.at(-1) ?? text.replace(/.*\./, ""),
        text,
        reference,
      };
      const { name = "", slots = [] } = keys.slotsOf(node) ?? {};
      const isAlone = call.args.length + call.keywords.length === 1;
      for (const own of slots)
        keys.wrappers.push({
          name,
          slot: own,
          reaches: { callee, slot },
          ...(isAlone && !isOptionalCode(call) && { throws: true }),
        });
      const span = key === undefined ? tree.span(node) : tree.innerSpan(node);
      const value =
        key ?? (isConstant ? keys.constantAt(node) : isForEnv ? patternIn(tree, node) : undefined);
      if (value === undefined || slots.length > 0 || used.has(span.start)) return [];
      const fallback = slot.index === 0 ? argumentOf(call, 1, "default") : undefined;
      const whenUnset =
        isForEnv && fallback
          ? whenUnsetAt(keys, call, fallback)
          : isAlone
            ? undefined
            : { optional: true as const };
      return {
        ...span,
        callee,
        slot,
        value,
        whenUnset,
        ...(isAlone && { onError: errorAt(tree, call) }),
      };
    });
  });
}

export function envFilesIn(tree: PythonTree): EnvFileLoad[] {
  const loads = tree.nodes("Call").flatMap((call): EnvFileLoad | [] => {
    const name = importedName(tree, call.func);
    if (!LOADS_ENV_FILE.test(name) && !writtenName(call.func)?.endsWith(".read_env")) return [];
    const path =
      name === "decouple.config" ? undefined : argumentOf(call, 0, "dotenv_path", "env_file");
    const overrides = call.keywords.some(({ arg }) => /^over(?:ride|write)$/.test(arg ?? ""));
    return {
      ...tree.span(call),
      paths: envPathsAt(tree, path),
      ...(overrides && { overrides }),
      ...((isOptionalCode(call) || defAround(call)) && { conditional: true }),
    };
  });
  // python-decouple looks for the file at each read.
  return loads.filter(
    (load, index) =>
      index === 0 ||
      load.paths.length !== loads[index - 1]?.paths.length ||
      load.paths.length === 1,
  );
}

/** With none named, `.env` is looked for from the module's folder upwards. */
export function envPathsAt(tree: PythonTree, node: PyNode | undefined): FixedText[] {
  if (!node)
    return [[".env"], ...tree.file.split("/").map((_, up) => ["dir", `${"/..".repeat(up)}/.env`])];
  return (elementsIn(node) ?? [node]).map((each) => {
    const { start, end } = tree.innerSpan(each);
    return textIn(each) === undefined ? ["*"] : [{ start, end }];
  });
}
