import { Unreadable } from "../unreadable.js";
import { maskActions, parseOutline } from "./outline.js";
import type { YamlNode } from "./nodes.js";
import { parseYaml } from "./parse.js";

/** Go, Jinja, ERB and Terraform templates, and lines that `envsubst` or `sed` fill in. */
const TEMPLATE_ACTION =
  /(?<!\$)\{\{[^]{0,2000}?\}\}|\{%[^]{0,2000}?%\}|\{#[^]{0,2000}?#\}|<%[^]{0,2000}?%>|%\{[^}\n]*\}|(?<=^ *)(?:\$\{[^}\n]*\}|\$\w+|@\w+@|__\w+__)(?= *\r?$)|@[A-Z_]+@/gm;

/** Parses YAML; if it is a template for another tool and no YAML yet, by its indentation alone. */
export function parseYamlOrTemplate(text: string, start = 0, end = text.length): YamlNode[] {
  const part = text.slice(start, end);
  const actions = [...part.matchAll(TEMPLATE_ACTION)].map(({ 0: action, index }) => ({
    start: start + index,
    end: start + index + action.length,
    prints: !/^(?:\{[%#]|%\{|<%[^=]|\{\{-?\s*(?:if|else|end|range|with)\b)/.test(action),
  }));
  // `key: {{ name }}` is valid YAML, but not for what its author means.
  if (!/(?:^|[:-]) *\{\{/m.test(part)) {
    try {
      return parseYaml(text, start, end);
    } catch (error) {
      if (!(error instanceof Unreadable) || actions.length === 0) throw error;
    }
  }
  return parseOutline(text, maskActions(text, actions), start, end).roots;
}
