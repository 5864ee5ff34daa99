// The processes that deployment files and Dockerfiles start.
import path from "node:path";
import type { StartCommand } from "#formats/deployment/types";
import type { Place } from "#sources/facts";
import { remember } from "#support/collections";
import { lazy } from "#support/lazy";
import { baseName, fileIn, folderOf } from "#support/paths";
import { type Environment, opened } from "#tools/environment";
import { isInProject } from "../folders.js";
import type { Registry } from "../registry.js";
import {
  composeContainers,
  defaultComposeFiles,
  everyComposeContainer,
} from "../services/compose.js";
import { type Container, containerAt } from "../services/containers.js";
import { deploymentsOf, type In } from "../services/deployments.js";
import { namesOf } from "../services/names.js";
import { looseContainers } from "../services/receivers.js";
import { otherContainers } from "../services/services.js";
import {
  checkoutAround,
  folderAt,
  type Image,
  imageOfDockerfile,
  mountsOf,
  stagesBehind,
} from "../services/stages.js";
import { holdsScripts, unitOf } from "../units.js";
import { isShellFile } from "./entries.js";
import { containerEnvironment, stageEnvironment } from "./image-environment.js";
import { codeOfImage, commandLineOf, imageOf, startupOf } from "./images.js";
import { runScript } from "./shell.js";
import { withDescendants } from "./tree.js";
import type { Code, Location, Process } from "./types.js";
import { mayBeInContainer, mayBeInImage } from "./uncommitted.js";

/** A service's process, where its commands run, and what it is made from. */
export interface Deployed extends Location {
  process: Process;
  container: Container;
  image: Image | undefined;
}

/** Its command is followed only when its service is asked for. */
interface Defined {
  container: Container;
  service: () => Deployed;
}

const PATH_FOLDER = /^(?:\/usr(?:\/local)?)?\/s?bin$/;

/** Services, and the stages that build their images. What they start is among their children. */
export function serviceProcesses(registry: Registry): Process[] {
  const services = deployedServices(registry);
  const stages = new Set(services.flatMap(({ image }) => (image ? stagesOf(registry, image) : [])));
  const known = services.map(({ container }) => container);
  const loose = looseContainers(registry, known)
    .filter(({ place }) => !registry.facts(place.file).ci)
    .map(({ chart, ...container }): Process => ({
      ...processFor(registry, container, containerEnvironment(registry, container, undefined)),
      code:
        chart === undefined
          ? codeOfImage(registry, container.image)
          : { kind: "foreign", name: chart },
    }));
  return [...services.map(({ process }) => process), ...stages, ...loose];
}

/** Each service as each file or overlay defines it, and each Dockerfile that none of them builds. */
export function deployedServices(registry: Registry): readonly Deployed[] {
  return registry.memo(deployAll);
}

/** Those that a file defines. For any but a Dockerfile, no other's command is followed. */
export function servicesAt(registry: Registry, file: string): readonly Deployed[] {
  return registry.memo(findServicesAt, file);
}

function findServicesAt(registry: Registry, file: string): Deployed[] {
  const isHere = ({ container }: { container: Container }): boolean =>
    container.place.file === file;
  const { stages, format } = registry.facts(file).deployment ?? {};
  if (stages) return deployedServices(registry).filter(isHere);
  return registry
    .memo(format === "compose" ? composeServices : otherServices)
    .filter(isHere)
    .map(({ service }) => service());
}

/** A service of `docker compose -f FILES`, or of the files that Compose finds from a folder. */
export function composeService(
  registry: Registry,
  from: string[] | string,
  name: string,
): Deployed | undefined {
  const container = composeProject(registry, from).find(
    ({ definition }) => definition.name === name,
  );
  return container && deployed(registry, container);
}

/** The same project's containers. Each has the `ports` that it publishes on the host. */
export function composeProject(registry: Registry, from: string[] | string): Container[] {
  return composeContainers(
    registry,
    typeof from === "string" ? defaultComposeFiles(registry, from) : from,
  );
}

/** The stages that a build of this image runs. */
export function stagesBuiltFor(registry: Registry, image: Image | undefined): Process[] {
  if (!image?.stage) return [];
  const behind = stagesBehind(image, image.stage);
  return stagesOf(registry, image).filter((_, index) => behind.has(image.stages[index]));
}

/** Every stage of an image's Dockerfile, in its order, with the commands that it runs. */
function stagesOf(registry: Registry, image: Image): readonly Process[] {
  const build = JSON.stringify([image.file, image.context, image.args]);
  return remember(registry.memo(noStages), build, () => stageProcesses(registry, image));
}

function noStages(): Map<string, Process[]> {
  return new Map();
}

function stageProcesses(registry: Registry, image: Image): Process[] {
  const { file } = image;
  const mayHold = mayBeInImage(registry, image);
  return image.stages.map((stage) => {
    const { start, end, line, name } = stage;
    const environment = stageEnvironment(registry, image, stage, Infinity);
    const place = { file, start, end, line };
    const process: Process = {
      kind: "stage",
      name: `stage ${name} of ${file}`,
      place,
      children: [],
      environment,
    };
    const mounts = stage.runs.length > 0 ? mountsOf(registry, image, stage) : [];
    for (const run of stage.runs) {
      process.environment = opened(
        stageEnvironment(registry, image, stage, run.start),
        "the build may be given it as a secret",
        place,
        (key) => run.secrets.includes(key),
      );
      follow(
        registry,
        process,
        [{ ...run.command, file }],
        { ...locationIn(registry, mounts, run.workdir), mayHold },
        image.context,
      );
    }
    return Object.assign(process, { environment });
  });
}

function composeServices(registry: Registry): Defined[] {
  return everyComposeContainer(registry).map(({ container, peers }) => ({
    container,
    service: lazy(() => deployed(registry, container, peers)),
  }));
}

function otherServices(registry: Registry): Defined[] {
  return otherContainers(registry, undefined).map((container) => ({
    container,
    service: lazy(() => deployed(registry, container)),
  }));
}

function deployAll(registry: Registry): Deployed[] {
  const services = [...registry.memo(composeServices), ...registry.memo(otherServices)].map(
    ({ service }) => service(),
  );
  const built = new Set(services.map(({ image }) => image?.file));
  const alone = [...deploymentsOf(registry).byFile].flatMap(([file, { stages = [] }]) => {
    const last = stages.at(-1);
    if (!last || built.has(file)) return [];
    const container = containerAt(registry, { ...(last.command?.parts[0] ?? last), file }, file);
    const blind = { ...container.place, reason: "whoever runs this image may add keys" };
    const image = imageOfDockerfile(registry, file);
    return deployed(registry, { ...container, blind }, [], image);
  });
  return [...services, ...alone];
}

export function deployed(
  registry: Registry,
  container: Container,
  peers: readonly Container[] = [],
  image = imageOf(registry, container),
): Deployed {
  const process = processFor(
    registry,
    container,
    containerEnvironment(registry, container, image, peers),
  );
  const commands = startupOf(container, image);
  const workdir = path.posix.resolve(image?.stage?.workdir ?? "/", container.workdir ?? ".");
  const location = {
    ...locationOf(registry, container, image, commands, workdir),
    mayHold: mayBeInContainer(registry, container, image, workdir),
  };
  const otherwise = codeWithoutCommand(registry, container, image, location);
  if (otherwise.kind === "unknown" && location.mounts.length > 0)
    follow(registry, process, commands, location, otherwise.folder);
  // An entry script that ends in a program which we do not know has not shown what the service runs.
  const showsCode = ({ code }: Process): boolean =>
    code !== undefined && !(code.kind === "file" && isShellFile(registry, code.file));
  if (!withDescendants([process]).some(showsCode))
    Object.assign(process, { code: otherwise, location });
  return { process, container, image, ...location };
}

function processFor(registry: Registry, container: Container, environment: Environment): Process {
  const { definition, place, scope } = container;
  const service = namesOf(registry, definition).name || definition.file;
  const part =
    container.name !== undefined && container.name !== service ? ` (${container.name})` : "";
  // Each overlay makes its own process of the same line.
  const [overlay = place.file] = scope ?? [];
  const where = folderOf(overlay) === folderOf(place.file) ? "" : ` in ${folderOf(overlay) || "."}`;
  const name =
    definition.format === "dockerfile"
      ? `image of ${service}`
      : `service ${service}${part}${where}`;
  return { kind: "service", name, place, children: [], environment };
}

function locationOf(
  registry: Registry,
  container: Container,
  image: Image | undefined,
  commands: readonly In<StartCommand>[],
  workdir: string,
): Location {
  if (container.definition.format.startsWith("systemd")) {
    const paths = commandLineOf(registry, commands).text.match(/(?<=^|[\s'"=])\/[\w./@-]+/g) ?? [];
    return locationIn(
      registry,
      checkoutAround(registry, container.place.file, paths, container.workdir),
      workdir,
    );
  }
  // With no Dockerfile to go by, the image is taken to hold its context.
  const own =
    image &&
    (image.stage
      ? mountsOf(registry, image, image.stage)
      : [{ source: image.context, target: workdir }]);
  return locationIn(registry, [...(own ?? []), ...container.mounts], workdir);
}

function locationIn(registry: Registry, mounts: Location["mounts"], workdir: string): Location {
  const cwd = folderAt(registry, mounts, workdir);
  // What was copied from elsewhere than the rest is still found by its relative path.
  const strays = mounts.flatMap(({ source, target }) => {
    const below = path.posix.relative(workdir, target);
    const isStray = /^\.?[^.]/.test(below) && (cwd === undefined || fileIn(cwd, below) !== source);
    return isStray ? [below, `./${below}`].map((each) => ({ source, target: each })) : [];
  });
  return { cwd, mounts: [...mounts, ...strays] };
}

/** What a container possibly runs, when its command does not say. */
function codeWithoutCommand(
  registry: Registry,
  container: Container,
  image: Image | undefined,
  { cwd }: Location,
): Code {
  const reason = "livegate cannot follow its command";
  if (image) return { kind: "unknown", folder: image.context, reason };
  if (/^(?:systemd|render)/.test(container.definition.format) && container.image === undefined)
    return { kind: "unknown", folder: cwd ?? unitOf(registry, container.place.file), reason };
  const code = codeOfImage(registry, container.image);
  if (code.kind !== "foreign") return code;
  // Someone else's image runs the code that is mounted in it.
  const [folder, another] = container.mounts
    .filter(({ source }) => holdsScripts(registry, source))
    .map(({ source }) => (registry.has(source) ? folderOf(source) : source));
  return folder === undefined
    ? code
    : { kind: "unknown", folder: another === undefined ? folder : "", reason };
}

/** Starts a command's programs. One that is lost track of may run anything in `folder`. */
function follow(
  registry: Registry,
  process: Process,
  commands: readonly In<StartCommand>[],
  location: Location,
  folder: string,
): void {
  const line = commandLineOf(registry, commands);
  const text = line.text.replace(/^(?:\s|\\\n)+/, "");
  const program = /^["']?([\w./-]*)/.exec(text)?.[1] ?? "";
  const installed = location.mounts.findLast(
    ({ target }) => baseName(target) === program && PATH_FOLDER.test(folderOf(target)),
  );
  // A script may be on the PATH, and a base image may have Node as its entry point.
  const runtime = /\.[cm]?js$/.test(program) ? "node " : "";
  const prefix = installed ? `${folderOf(installed.target)}/` : runtime;
  const shift = line.text.length - text.length - prefix.length;
  const placeAt = (offset: number, name: string): Place =>
    line.placeAt(offset + shift, name) ?? process.place;
  const before = process.children.length;
  runScript(registry, process, { text: prefix + text, placeAt }, location);
  if (isInProject(registry, location.cwd)) return;
  for (const { code } of withDescendants(process.children.slice(before)))
    if (code?.kind === "unknown" && !isInProject(registry, code.folder || undefined))
      code.folder = folder;
}
