// The env files that a script loads.
import type { EnvFileLoad, FixedText } from "../facts/script.js";
import { fixedTextOf, fixedTextsOf } from "./fixed-text.js";
import { loadedSpecifier, referenceOf } from "./references.js";
import { valueBehind } from "./scope.js";
import { type Call, calleeName, isConditional, propertyValue, unwrap } from "./syntax.js";
import type { Node, ScriptTree } from "./tree.js";

type Load = Pick<EnvFileLoad, "paths" | "overrides" | "prefixes" | "returned" | "isHabit">;

const DOTENV = /^(?:dotenv(?:-safe|-defaults|-extended)?|@dotenvx\/dotenvx)$/;
const LOADERS = /^(?:config|configDotenv|load|loadEnvFile|loadEnv|loadEnvConfig|forRoot)$/;
const HERE: FixedText = ["."];
const DEFAULT_FILE: FixedText = [".env"];

export function envFileLoadsIn(tree: ScriptTree): EnvFileLoad[] {
  if (!/dotenv|loadEnv|ConfigModule/.test(tree.text)) return [];
  const nodes = [
    ...tree.nodes("ImportDeclaration"),
    ...tree.nodes("ImportExpression"),
    ...tree.nodes("CallExpression"),
  ];
  return nodes
    .flatMap((node) => {
      const specifier =
        node.type === "ImportDeclaration" ? node.source.value : loadedSpecifier(tree, node);
      const load =
        node.type === "CallExpression" && specifier === undefined
          ? loadOfCall(tree, node)
          : loadOfImport(specifier ?? "");
      if (!load) return [];
      return {
        ...tree.span(node),
        ...load,
        ...(isConditional(node) && { conditional: true as const }),
      };
    })
    .sort((a, b) => a.start - b.start);
}

function loadOfImport(specifier: string): Load | undefined {
  const [, name = ""] = /^(.+)\/config(?:\.js)?$/.exec(specifier) ?? [];
  if (name === "dotenv-flow") return { paths: cascade(HERE) };
  return DOTENV.test(name) ? { paths: [DEFAULT_FILE] } : undefined;
}

function loadOfCall(tree: ScriptTree, call: Call): Load | undefined {
  const { from = "", path = [] } = referenceOf(tree, call.callee) ?? {};
  const name = path.at(-1) ?? calleeName(call) ?? "";
  if (!LOADERS.test(name)) return undefined;
  const [first, second, third] = call.arguments;
  const options = first && valueBehind(tree, first);
  const option = (key: string): Node | undefined => propertyValue(options, key);
  const isOn = (key: string): boolean => {
    const value = option(key);
    return value !== undefined && tree.textOf(unwrap(value)) !== "false";
  };
  const named = (key: string): FixedText[] => {
    const value = option(key) ?? (options?.type === "ObjectExpression" ? undefined : options);
    return value ? fixedTextsOf(tree, value) : [DEFAULT_FILE];
  };
  if (name === "loadEnvFile") return { paths: named("path") };
  if (from === "@next/env") return { paths: cascade(fixedTextOf(tree, first)) };
  if (from === "@nestjs/config")
    return isOn("ignoreEnvFile")
      ? undefined
      : { paths: named("envFilePath"), ...(!option("envFilePath") && { isHabit: true }) };
  if (name === "loadEnv" && /^vite(?:st\/config)?$/.test(from)) {
    const prefixes = third ? fixedTextsOf(tree, third) : [["VITE_"]];
    const paths = cascade(fixedTextOf(tree, second), fixedTextOf(tree, first));
    return { paths, prefixes, returned: true };
  }
  if (from === "dotenv-flow") {
    return { paths: cascade(option("path") ? fixedTextOf(tree, option("path")) : HERE) };
  }
  if (!DOTENV.test(from)) return undefined;
  const overrides = isOn("override") || isOn("overload");
  const paths = option("convention") ? cascade(HERE) : named("path");
  return {
    // When each file overrides, the last one wins.
    ...(overrides ? { paths: paths.toReversed(), overrides } : { paths }),
    ...(option("processEnv") && { returned: true }),
  };
}

/** The files that Vite, Next and dotenv-flow look for. */
function cascade(folder: FixedText, mode: FixedText = ["*"]): FixedText[] {
  const names = [[".env.", ...mode, ".local"], [".env.local"], [".env.", ...mode], DEFAULT_FILE];
  return names.map((name) => [...folder, "/", ...name]);
}
