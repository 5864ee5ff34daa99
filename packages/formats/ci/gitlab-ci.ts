import { defineFormat } from "../collector.js";
import { imageFields } from "../deployment/image.js";
import { readInterpolations } from "../interpolation.js";
import { collectShell } from "../shell/collect.js";
import { collectEnv } from "../yaml/env.js";
import { scalarsLeft, type Taken } from "../yaml/mentions.js";
import { get, itemsOf, nodesIn, textAt, type YamlNode, type YamlScalar } from "../yaml/nodes.js";
import { parseYamlOrTemplate } from "../yaml/templated.js";
import { readCiJobs } from "./jobs.js";

const NAME = /(?:^|[/.])gitlab-ci(?:[.-][\w.-]+)?\.ya?ml$/;
const INCLUDED = /(?:^|\/)\.?(?:gitlab|gitlab-ci|ci)\/.+\.ya?ml$/;
/** Azure Pipelines has `script` and `variables` too, but under `steps`. */
const JOB = /^ {1,4}(?:script|before_script|extends):|^variables:\s+[A-Z]/m;

export const gitlabPipeline = defineFormat({
  name: "gitlab-ci",
  claims: (file, text) =>
    NAME.test(file) ||
    (INCLUDED.test(file) &&
      JOB.test(text) &&
      !/^(?:services:\s+\w+:|\s*(?:steps|apiVersion):)/m.test(text)),
  collect(out, file) {
    const documents = parseYamlOrTemplate(out.source.value);
    out.ci = readCiJobs(file, out.source.value, documents);
    for (const root of documents) {
      const taken: Taken = new Set();
      const env = (node: YamlNode | undefined): number[] =>
        collectEnv(out, node?.kind === "map" ? node : undefined, readInterpolations, taken);
      for (const node of nodesIn(root)) {
        if (node.kind !== "map") continue;
        for (const setting of ["variables", "secrets", "id_tokens"]) env(get(node, setting));
        itemsOf(get(node, "parallel", "matrix")).forEach(env);
        for (const service of itemsOf(get(node, "services"))) {
          const supplies = env(get(service, "variables"));
          out.receiver({ supplies, references: [], ...imageFields(textAt(service, "name")) });
        }
        // The first two share a shell.
        for (const settings of [["before_script", "script"], ["after_script"]]) {
          const lines = settings.flatMap((setting) => linesOf(get(node, setting)));
          for (const line of lines) taken.add(line);
          if (lines.length > 0) collectShell(out, ...lines.map((line) => out.source.part(line)));
        }
      }
      for (const scalar of scalarsLeft(root, taken)) {
        readInterpolations(out, out.source.part(scalar));
        out.mentionWordsIn(scalar.value.replace(/\$\{?\w+/g, " "));
      }
    }
    out.markOwnKeysLocal();
  },
});

/** A `!reference` names a script that is read where it is written. */
function linesOf(node: YamlNode | undefined, seen = new Set<YamlNode>()): YamlScalar[] {
  if (!node || node.tag === "!reference" || node.kind === "map" || seen.has(node)) return [];
  seen.add(node);
  return node.kind === "scalar" ? [node] : node.items.flatMap((item) => linesOf(item, seen));
}
