import type { KeyFacts } from "#sources/facts";
import { keyWordsOutsideValues } from "#sources/key-names";
import type { ScriptFacts } from "../facts/script.js";
import { collectAccesses } from "./accesses.js";
import { collectArguments } from "./arguments.js";
import { childrenIn } from "./children.js";
import { KeyCollector } from "./collector.js";
import { isComponent, markupOf } from "./components.js";
import { envFileLoadsIn } from "./env-files.js";
import { collectEnvObjects } from "./env-objects.js";
import { fallbacksIn } from "./fallbacks.js";
import { readGateFacts } from "./gates/read.js";
import { collectLiterals } from "./literals.js";
import { computedImportsIn, readModule } from "./modules.js";
import { collectSettingsObjects, plainObjectsIn } from "./schemas/objects.js";
import { collectNamedSchemas, collectParses } from "./schemas/parses.js";
import { loadCallsIn } from "./startup.js";
import type { Node, ScriptTree } from "./tree.js";
import { collectWholeReads } from "./whole-reads.js";

export function readScript(tree: ScriptTree): KeyFacts & { script: ScriptFacts } {
  // Each step leaves alone what the ones before it took.
  const keys = new KeyCollector(tree);
  collectAccesses(keys);
  const module = readModule(tree);
  const parses = collectParses(keys);
  const schemas = collectNamedSchemas(keys);
  collectEnvObjects(keys);
  collectWholeReads(keys, parses);
  const settings = collectSettingsObjects(keys, parses, module.exports);
  const keyArguments = collectArguments(keys);
  const { strings, literals, mentions } = collectLiterals(keys);
  if (isComponent(tree.file))
    mentions.push(...keyWordsOutsideValues(markupOf(tree.file, tree.text)));
  const gates = readGateFacts(tree);
  return {
    sites: keys.sites.sort((a, b) => a.start - b.start),
    mentions,
    families: [...keys.families],
    script: {
      ...module,
      strings,
      uses: keys.uses,
      wrappers: keys.wrappers,
      keyArguments,
      literals,
      ...withoutEmpty({
        schemas,
        settings,
        objects: plainObjectsIn(tree),
        fallbacks: fallbacksIn(tree),
        unseenReads: keys.unseenReads,
        envFiles: envFileLoadsIn(tree),
        children: childrenIn(tree),
        computedImports: computedImportsIn(tree),
        loadCalls: loadCallsIn(tree),
      }),
      ...(keys.setsAnyKey && { setsAnyKey: true }),
      ...sideOf(tree),
      ...(gates && { gates }),
    },
  };
}

function sideOf({ program }: ScriptTree): Pick<ScriptFacts, "side"> {
  const directives = program.body.map((each) => "directive" in each && each.directive);
  const side = (["client", "server"] as const).find((name) => directives.includes(`use ${name}`));
  return side ? { side } : {};
}

/** Most scripts have none of these, and the cache is smaller without them. */
function withoutEmpty<Lists extends Record<string, unknown[]>>(lists: Lists): Partial<Lists> {
  return Object.fromEntries(
    Object.entries(lists).filter(([, list]) => list.length > 0),
  ) as Partial<Lists>;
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
