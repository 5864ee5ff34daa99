// Bundles that an image's build makes, with the values that were there at that time.
import type { KeyPlace } from "#sources/facts";
import { reachedFrom } from "#support/collections";
import { isWithin } from "#support/paths";
import { namesKey } from "#tools/environment";
import { textOf } from "#tools/texts";
import { isField, keysOf } from "../keys/keys.js";
import { importsOf } from "../modules/graph.js";
import type { Registry } from "../registry.js";
import { mountsOf } from "../services/stages.js";
import { isShellFile } from "./entries.js";
import { commandLineOf, startupOf } from "./images.js";
import { type Deployed, stagesBuiltFor } from "./services.js";
import { withDescendants } from "./tree.js";
import type { Process } from "./types.js";

const REWRITES = /\b(?:sed|envsubst|perl|awk|printenv)\b|\benv\s*\||writeFile/;
const PAGE = /(?:^|\/)pages\/(?!api\/|_document)/;

/** The commands of the build that write such a key into a bundle. None if the service builds its own. */
export function bundlersOf(
  registry: Registry,
  { process, image }: Deployed,
  prefix: string,
): Process[] {
  const inlines = ({ code }: Process): boolean =>
    code?.kind === "unknown" && code.app?.inlines === prefix;
  return withDescendants([process]).some(inlines)
    ? []
    : withDescendants(stagesBuiltFor(registry, image)).filter(inlines);
}

/** Whether something that the container starts with may hand the key to the bundle after all. */
export function mayRewriteBundle(
  registry: Registry,
  { process, container, image }: Deployed,
  key: string,
): boolean {
  const started = withDescendants([process]).flatMap(({ code }) =>
    code?.kind === "file" ? code.file : [],
  );
  // A base image runs what is copied to certain folders, and fills in templates.
  const copied = [
    ...(image?.stage ? mountsOf(registry, image, image.stage) : []),
    ...container.mounts,
  ]
    .map(({ source }) => source)
    .filter((file) => registry.has(file) && !/\.json$/.test(file));
  const texts = [
    commandLineOf(registry, startupOf(container, image)).text,
    ...[...started, ...copied.filter((file) => isShellFile(registry, file))].map((file) =>
      textOf(registry, file),
    ),
  ];
  const prefix = key.slice(0, key.indexOf("_") + 1);
  return (
    texts.some((text) => REWRITES.test(text) || text.includes(prefix)) ||
    copied.some(
      (file) => !registry.hasMark(file, "script") && namesKey(textOf(registry, file), key),
    )
  );
}

/** On Next.js's server, a key that the build lacked is still read at run time. */
export function isInBrowser(
  registry: Registry,
  bundler: Process,
  { file, key, via, parsed }: KeyPlace,
): boolean {
  if (bundler.name === "vite") {
    // A schema that is filled from `process.env` is the server's.
    const isFilledByVite = (field: KeyPlace): boolean =>
      isField(field) && textOf(registry, field.file).includes("import.meta.env");
    return parsed ? keysOf(registry).placesOf(key).some(isFilledByVite) : via !== "process.env";
  }
  if (bundler.name !== "next") return true;
  const folder = bundler.code?.kind === "unknown" ? bundler.code.folder : "";
  return isClient(registry, file) || registry.memo(loadedInBrowser, folder).has(file);
}

function isClient(registry: Registry, file: string): boolean {
  return (
    !registry.hasMark(file, "test") &&
    (PAGE.test(file) || registry.facts(file).script?.side === "client")
  );
}

function loadedInBrowser(registry: Registry, folder: string): Set<string> {
  const roots = registry
    .filesMarked("script")
    .filter((file) => isWithin(folder, file) && isClient(registry, file));
  const isSent = (file: string): boolean => registry.facts(file).script?.side !== "server";
  return reachedFrom(roots, (file) => importsOf(registry, file).filter(isSent));
}
