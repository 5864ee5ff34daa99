import type { KeyPlace } from "#sources/facts";
import { append } from "#support/collections";
import { codeOfImage } from "../processes/images.js";
import type { Registry } from "../registry.js";
import { everyComposeContainer } from "./compose.js";
import { givenTo } from "./containers.js";
import { type LooseContainer, looseContainers } from "./receivers.js";
import { otherContainers } from "./services.js";

/** Everything known to get a supply, each with its image if that is not ours. */
export function receiversOf(
  registry: Registry,
  { file, start }: Pick<KeyPlace, "file" | "start">,
): readonly { image?: string }[] {
  return registry.memo(lastingRegistry).memo(indexReceivers).get(`${start} ${file}`) ?? [];
}

function indexReceivers(registry: Registry): Map<string, { image?: string }[]> {
  const index = new Map<string, { image?: string }[]>();
  const known = [
    ...everyComposeContainer(registry).map(({ container }) => container),
    ...otherContainers(registry, undefined),
  ];
  const all: LooseContainer[] = [...known, ...looseContainers(registry, known)];
  for (const container of all) {
    const code = container.build ? undefined : codeOfImage(registry, container.image);
    const image = container.chart ?? (code?.kind === "foreign" ? code.name : undefined);
    for (const { start, file } of givenTo(registry, container).places)
      append(index, `${start} ${file}`, { image });
  }
  return index;
}

/** Typing in a script changes no receiver, so what is known of the saved files still holds. */
function lastingRegistry(registry: Registry): Registry {
  const { saved } = registry;
  const [files, savedFiles] = [registry.filesMarked("format"), saved.filesMarked("format")];
  const isSame = (file: string, index: number): boolean =>
    file === savedFiles[index] && registry.facts(file) === saved.facts(file);
  return files.length === savedFiles.length && files.every(isSame) ? saved : registry;
}
