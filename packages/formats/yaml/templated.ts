import type { Collector } from "../collector.js";
import type { Blind } from "../deployment/types.js";
import { Unreadable } from "../unreadable.js";
import type { YamlNode } from "./nodes.js";
import { maskActions, parseOutline } from "./outline.js";
import { parseYaml } from "./parse.js";

/** Go, Jinja, ERB and Terraform templates, and lines that `envsubst` or `sed` fill in. */
const TEMPLATE_ACTION =
  /(?<!\$)\{\{[^]{0,2000}?\}\}|\{%[^]{0,2000}?%\}|\{#[^]{0,2000}?#\}|<%[^]{0,2000}?%>|%\{[^}\n]*\}|(?<=^ *)(?:\$\{[^}\n]*\}|\$\w+|@\w+@|__\w+__)(?= *\r?$)|@[A-Z_]+@/gm;

/** What may stand before an action on its line, if the action is not inside a string or comment. */
const UNQUOTED = /^[ \t]*(?:- +)*(?:[^\s"'#]+: +)?[^\s"'#]*$/;

/** Parses YAML; if it is a template for another tool and no YAML yet, by its indentation alone. */
export function parseYamlOrTemplate(text: string, start = 0, end = text.length): YamlNode[] {
  try {
    return parseYaml(text, start, end);
  } catch (error) {
    const actions = [...text.slice(start, end).matchAll(TEMPLATE_ACTION)].map(
      ({ 0: action, index }) => ({
        start: start + index,
        end: start + index + action.length,
        prints: !/^(?:\{[%#]|%\{|<%[^=]|\{\{-?\s*(?:if|else|end|range|with)\b)/.test(action),
      }),
    );
    const isTemplate = actions.some((action) =>
      UNQUOTED.test(text.slice(text.lastIndexOf("\n", action.start) + 1, action.start)),
    );
    if (!(error instanceof Unreadable) || !isTemplate) throw error;
    return parseOutline(text, maskActions(text, actions), start, end).roots;
  }
}

/** The first line that another tool fills in whole, or whose key it does. It may become anything. */
export function templateLineIn({ source, lines }: Collector): Blind | undefined {
  const start = source.value.search(
    /(?<=^[ -]*(?:name: +["']?)?)(?:\{\{|<%=|\{%-? *include)|(?<=^ *)(?:\$\{\w+\}|@\w+@) *\r?$/m,
  );
  const reason = "another tool fills in this line";
  return start < 0 ? undefined : { ...lines.span(start, start), reason };
}
