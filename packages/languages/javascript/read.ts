import type { KeyFacts } from "#sources/facts";
import { keyWordsOutsideValues } from "#sources/key-names";
import { collectAccesses } from "./accesses.js";
import { collectArguments } from "./arguments.js";
import { KeyCollector } from "./collector.js";
import { isComponent, markupOf } from "./components.js";
import { collectEnvObjects } from "./env-objects.js";
import { fallbacksIn } from "./fallbacks.js";
import { readGateFacts } from "./gates/read.js";
import { collectLiterals } from "./literals.js";
import { readModule } from "./modules.js";
import { collectSchemas } from "./schemas.js";
import type { Node, ScriptTree } from "./tree.js";
import type { ScriptFacts } from "./types.js";

export function readScript(tree: ScriptTree): KeyFacts & { script: ScriptFacts } {
  // Each step leaves alone what the ones before it took.
  const keys = new KeyCollector(tree);
  collectAccesses(keys);
  const { schemas, parsedWith } = collectSchemas(keys);
  collectEnvObjects(keys);
  const keyArguments = collectArguments(keys);
  const { strings, literals, mentions } = collectLiterals(keys);
  if (isComponent(tree.file))
    mentions.push(...keyWordsOutsideValues(markupOf(tree.file, tree.text)));
  const gates = readGateFacts(tree);
  const fallbacks = fallbacksIn(tree);
  return {
    sites: keys.sites.sort((a, b) => a.start - b.start),
    mentions,
    families: [...keys.families],
    script: {
      ...readModule(tree),
      strings,
      uses: keys.uses,
      wrappers: keys.wrappers,
      keyArguments,
      schemas,
      parsedWith,
      literals,
      ...(fallbacks.length > 0 && { fallbacks }),
      ...(gates && { gates }),
    },
  };
}

/** Whether an expression is given to, or compared with, an env variable. It must not be shown. */
export function isEnvValue(tree: ScriptTree, node: Node): boolean {
  return tree.memo(collectValues).isValue(node);
}

function collectValues(tree: ScriptTree): KeyCollector {
  const keys = new KeyCollector(tree);
  collectAccesses(keys);
  collectEnvObjects(keys);
  return keys;
}
