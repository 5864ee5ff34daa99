// The child processes and workers that a script starts.
import type { ChildStart, FixedText } from "../facts/script.js";
import { environmentGivenBy } from "./env-objects.js";
import { fixedTextOf, fixedTextsOf } from "./fixed-text.js";
import { referenceOf } from "./references.js";
import { valueBehind } from "./scope.js";
import { calleeName, dottedName, propertyValue, unwrap } from "./syntax.js";
import type { Node, NodeOf, ScriptTree } from "./tree.js";

/** What the first argument is: a program, a line for a shell, or a script for Node. */
type Form = "program" | "line" | "script";
type Start = NodeOf<"CallExpression" | "NewExpression" | "TaggedTemplateExpression">;

const SPAWNERS =
  /child_process|worker_threads|execa|tinyexec|cross-spawn|nano-spawn|node-pty|["']zx["']|Bun\.spawn/;
/** By module, the exports that start something. */
const STARTERS: [RegExp, RegExp, Form][] = [
  [/^(?:node:)?child_process$/, /^exec(?:Sync)?$/, "line"],
  [/^(?:node:)?child_process$/, /^(?:spawn|execFile)(?:Sync)?$/, "program"],
  [/^(?:node:)?child_process$/, /^fork$/, "script"],
  [/^(?:node:)?worker_threads$/, /^Worker$/, "script"],
  [/^execa$/, /^(?:execaNode|node)$/, "script"],
  [/^(?:execa|zx)$/, /^(?:(?:execaC|c)ommand(?:Sync)?|\$)$/, "line"],
  [
    /^(?:execa|tinyexec|cross-spawn|nano-spawn|(?:@\w+\/)?node-pty)$/,
    /^(?:default|execa(?:Sync)?|sync|spawn|x|exec)$/,
    "program",
  ],
];
/** These add their `env` option to the parent's environment; Node's own replace it. */
const EXTENDS_ENV = /^(?:execa|tinyexec|nano-spawn)$/;

export function childrenIn(tree: ScriptTree): ChildStart[] {
  if (!SPAWNERS.test(tree.text)) return [];
  const starts = [
    ...tree.nodes("CallExpression"),
    ...tree.nodes("NewExpression"),
    ...tree.nodes("TaggedTemplateExpression"),
  ];
  return starts.flatMap((start) => childOf(tree, start) ?? []).sort((a, b) => a.start - b.start);
}

function childOf(tree: ScriptTree, start: Start): ChildStart | undefined {
  const isTag = start.type === "TaggedTemplateExpression";
  const tag = isTag ? unwrap(start.tag) : undefined;
  // In execa({ env })`line`, the options are given to the tag.
  const call = tag?.type === "CallExpression" ? tag : start;
  if (start.parent?.type === "TaggedTemplateExpression" && start.parent.tag === start)
    return undefined;
  const starter = starterOf(
    tree,
    call.type === "TaggedTemplateExpression" ? call.tag : call.callee,
  );
  if (!starter) return undefined;
  const given = "arguments" in call ? call.arguments.map((node) => valueBehind(tree, node)) : [];
  const [first, ...rest] = isTag ? [start.quasi, ...given] : given;
  if (!first) return undefined;
  const options = rest.find(({ type }) => type === "ObjectExpression");
  const list = isTag || starter.form === "line" || rest[0] === options ? undefined : rest[0];
  const words = [
    ...(starter.form === "script" ? [["node"]] : []),
    ...fixedTextsOf(tree, first),
    ...(list ? fixedTextsOf(tree, list) : []),
  ];
  const isShell = isTag || starter.form === "line" || propertyValue(options, "shell") !== undefined;
  const cwd = propertyValue(options, "cwd");
  const env =
    propertyValue(options, "env") ?? propertyValue(propertyValue(options, "nodeOptions"), "env");
  const environment = env ? environmentGivenBy(tree, env) : { groups: [], inherits: true };
  const isExtended = EXTENDS_ENV.test(starter.from) && !propertyValue(options, "extendEnv");
  // Options that come from elsewhere may hold an `env`.
  const hasOtherOptions =
    options?.type === "ObjectExpression"
      ? options.properties.some(({ type }) => type === "SpreadElement")
      : rest.slice(Number(list !== undefined)).some(({ type }) => !type.includes("Function"));
  return {
    ...tree.span(start),
    ...(isShell ? { words: [joined(words)], isShell } : { words }),
    ...(cwd && { cwd: fixedTextOf(tree, cwd) }),
    ...environment,
    ...(isExtended && { inherits: true }),
    ...(hasOtherOptions && !env && { isOpen: true }),
  };
}

function starterOf(tree: ScriptTree, callee: Node): { from: string; form: Form } | undefined {
  if (/^Bun\.spawn(?:Sync)?$/.test(dottedName(callee) ?? ""))
    return { from: "bun", form: "program" };
  const value = valueBehind(tree, unwrap(callee));
  const isPromisified = value.type === "CallExpression" && calleeName(value) === "promisify";
  const { from, path = [] } =
    referenceOf(tree, (isPromisified && value.arguments[0]) || callee) ?? {};
  if (from === undefined) return undefined;
  const name = path.at(-1) ?? "default";
  const form = STARTERS.find(([module, names]) => module.test(from) && names.test(name))?.[2];
  return form && { from, form };
}

function joined(words: readonly FixedText[]): FixedText {
  return words.flatMap((word, index) => (index > 0 ? [" ", ...word] : word));
}
