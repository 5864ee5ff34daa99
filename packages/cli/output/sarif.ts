import path from "node:path";
import { pathToFileURL } from "node:url";
import type { Problem, Range } from "#lint/report";
import type { Unchecked } from "#sources/facts";
import { forTerminal } from "#support/plain-text";
import { VERSION } from "#support/product";
import { helpFor } from "./rule-help.js";

/** A SARIF 2.1.0 log with one run. */
export function formatSarif(
  problems: readonly Problem[],
  unchecked: readonly Unchecked[],
  locate: (file: string) => string,
): string {
  const location = (file: string, range?: Range): object => ({
    physicalLocation: { artifactLocation: artifact(locate(file)), region: range && region(range) },
  });
  const ruleIds = [...new Set(problems.map(({ rule }) => rule))].sort();
  const rules = ruleIds.map((id) => {
    const { summary, description, help } = helpFor(id);
    return {
      id,
      shortDescription: message(summary),
      fullDescription: message(description),
      // Braces are placeholders here too.
      help: { text: message(help).text, markdown: help.replace(/[{}]/g, "$&$&") },
    };
  });
  const results = problems.map((problem) => ({
    ruleId: problem.rule,
    ruleIndex: ruleIds.indexOf(problem.rule),
    level: problem.severity,
    message: message(problem.message),
    locations: [location(problem.file, problem)],
    relatedLocations: problem.related?.map((related, index) => ({
      id: index + 1,
      ...location(related.file, related),
      message: message(related.message),
    })),
    properties: problem.key === undefined ? undefined : { key: problem.key, keys: problem.keys },
  }));
  const invocation = {
    executionSuccessful: unchecked.length === 0,
    toolExecutionNotifications: unchecked.map(({ file, reason }) => ({
      level: "error",
      message: message(`Not checked: ${file}: ${reason}`),
      locations: file === "" ? undefined : [location(file)],
    })),
  };
  const run = {
    tool: { driver: { name: "livegate", version: VERSION, rules } },
    columnKind: "utf16CodeUnits",
    invocations: [invocation],
    results,
  };
  const $schema = "https://json.schemastore.org/sarif-2.1.0.json";
  return JSON.stringify({ $schema, version: "2.1.0", runs: [run] }, undefined, 2);
}

function artifact(file: string): object {
  if (path.isAbsolute(file)) return { uri: pathToFileURL(file).href };
  const steps = file.replace(/\p{Cs}/gu, "\uFFFD").split("/");
  return { uri: steps.map(encodeURIComponent).join("/"), uriBaseId: "%SRCROOT%" };
}

function region({ line, column, endLine, endColumn }: Range): object {
  return { startLine: line, startColumn: column, endLine, endColumn };
}

/** In a SARIF message `{0}` is a placeholder and `[text](target)` is a link. */
function message(text: string): { text: string } {
  const plain = text.split(/\r?\n/).map(forTerminal).join("\n").replace(/[{}]/g, "$&$&");
  return { text: plain.includes("](") ? plain.replace(/[[\\\]]/g, "\\$&") : plain };
}
