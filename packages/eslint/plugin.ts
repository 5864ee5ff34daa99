import type { ESLint, Linter } from "eslint";
import { RECOMMENDED, RULE_NAMES, type RuleName, strictSeverity } from "#config/rules";
import { avoidRawTransfer } from "#languages/javascript/parse";
import { RULES } from "#rules/support/all-rules";
import { VERSION } from "#support/product";
import { cacheKeySettings } from "./cache-key.js";
import {
  DEPLOYMENT_FILES,
  deploymentProcessor,
  NOT_DEPLOYMENT_FILES,
} from "./deployment-processor.js";

interface Plugin extends ESLint.Plugin {
  meta: { name: string; namespace: string; version: string };
  configs: Readonly<Record<"recommended" | "strict" | "deployment", Linter.Config>>;
}

avoidRawTransfer();

const RECOMMENDED_RULES = RULE_NAMES.filter((rule) => RECOMMENDED[rule] !== "off");

const plugin = {
  meta: { name: "livegate", namespace: "livegate", version: VERSION },
  rules: RULES as unknown as ESLint.Plugin["rules"],
  processors: { deployment: deploymentProcessor },
} as ESLint.Plugin as Plugin;

plugin.configs = {
  recommended: preset("recommended", RECOMMENDED_RULES),
  strict: preset("strict", RULE_NAMES),
  deployment: {
    name: "livegate/deployment",
    files: DEPLOYMENT_FILES,
    // ESLint takes a function here, though its types do not say so.
    ignores: NOT_DEPLOYMENT_FILES as string[],
    plugins: { livegate: plugin },
    processor: "livegate/deployment",
    settings: { livegate: cacheKeySettings(RECOMMENDED_RULES) },
  },
};

function preset(name: string, rules: readonly RuleName[]): Linter.Config {
  return {
    name: `livegate/${name}`,
    plugins: { livegate: plugin },
    settings: { livegate: cacheKeySettings(rules) },
    rules: Object.fromEntries(rules.map((rule) => [`livegate/${rule}`, strictSeverity(rule)])),
  };
}

export default plugin;
// What `require` returns, for CommonJS configurations.
export { plugin as "module.exports" };
