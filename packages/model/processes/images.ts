// Whose image a container runs, and the command that it starts with.
import { isExecForm, shellPiecesOf } from "#formats/deployment/commands";
import { withoutTag } from "#formats/deployment/image";
import type { StartCommand } from "#formats/deployment/types";
import type { Place } from "#sources/facts";
import { isRecord } from "#support/collections";
import { nameMatcher } from "#support/globs";
import { baseName, folderOf } from "#support/paths";
import { allPackages, packageOf } from "#tools/npm/packages";
import { linesOf, textOf } from "#tools/texts";
import type { Registry } from "../registry.js";
import { type Container, containerOf } from "../services/containers.js";
import { deploymentsOf, type In } from "../services/deployments.js";
import { type Image, imageBuiltBy } from "../services/stages.js";
import { unitOf } from "../units.js";
import type { Code } from "./types.js";

/** A build that gives its image a name. */
interface Named {
  name: string;
  sameAs?: string | undefined;
  build: NonNullable<Container["build"]>;
}

/** The image that a container runs, if this repository builds it. */
export function imageOf(
  registry: Registry,
  { build, image }: Pick<Container, "build" | "image">,
): Image | undefined {
  if (build) return imageBuiltBy(registry, build);
  return image === undefined ? undefined : registry.memo(imageNamed, image);
}

/** What an image may run, when its command is not known. */
export function codeOfImage(registry: Registry, name = "*"): Code {
  const image = registry.memo(imageNamed, name);
  if (image) return { kind: "unknown", folder: image.context, reason: `it runs the image ${name}` };
  const bare = withoutTag(name);
  const unit = registry.saved.memo(dockerUnits).find((folder) => isNamedFor(bare, folder));
  const isLocal = unit !== undefined && !bare.includes("/");
  if (!isLocal && !mayBeOurs(registry, bare)) return { kind: "foreign", name };
  const reason = "nothing here says how its image is built";
  return { kind: "unknown", folder: unit ?? "", reason };
}

/** Every build that names its image. */
function namedBuilds(registry: Registry): Named[] {
  return registry.memo(findBuilds);
}

function findBuilds(registry: Registry): Named[] {
  const { byFile, definitions } = deploymentsOf(registry);
  const ofServices = definitions.flatMap((definition) =>
    definition.receivers.flatMap((receiver) => {
      const { image: name, build } = receiver.build
        ? containerOf(registry, definition, receiver)
        : {};
      return name !== undefined && build ? { name, build } : [];
    }),
  );
  const ofScripts = [...byFile].flatMap(([file, { builds = [] }]) =>
    builds.map(({ image: name, sameAs, ...build }) => ({
      name,
      sameAs,
      build: { ...build, file, args: [] },
    })),
  );
  return [...ofServices, ...ofScripts];
}

/** Of the builds that a name may mean, the surest; and none if those differ. */
function imageNamed(registry: Registry, written: string): Image | undefined {
  const all = namedBuilds(registry);
  const name =
    all.find((each) => each.sameAs && each.name === withoutTag(written))?.sameAs ?? written;
  const bare = withoutTag(name);
  const builds = all.filter(({ sameAs }) => sameAs === undefined);
  const isOurs = /\w/.test(baseName(bare)) && mayBeOurs(registry, bare);
  const whole = baseName(packageOf(registry, "package.json")?.name ?? "");
  // Once an image has the project's whole name, one with only its first word is another product.
  const isProject = builds.some((each) => baseName(withoutTag(each.name)) === whole)
    ? baseName(bare) === whole
    : registry.saved.memo(projectNames).includes(baseName(bare));
  const tests: ((other: string, build: Named["build"]) => boolean)[] = [
    (other) => other === name && !bare.endsWith("*"),
    (other) => withoutTag(other) === bare && !bare.endsWith("*"),
    // `${REGISTRY}/api` has only its last part to go by.
    (other) => isOurs && !other.endsWith("*") && (fits(other, bare) || fits(bare, other)),
    // `ghcr.io/${REPOSITORY}` is named for the project, or for the folder that it is built from.
    (other, build) =>
      isOurs &&
      other.endsWith("*") &&
      (isProject || isNamedFor(bare, folderOf(imageBuiltBy(registry, build).file))),
  ];
  const meant = tests
    .map((test) => builds.filter((each) => test(each.name, each.build)))
    .find(({ length }) => length > 0);
  const [first, ...others] = (meant ?? []).map(({ build }) => imageBuiltBy(registry, build));
  return first?.stage && others.every(({ stage }) => stage === first.stage) ? first : undefined;
}

function fits(pattern: string, name: string): boolean {
  return nameMatcher([withoutTag(pattern)])(withoutTag(name));
}

function isNamedFor(bare: string, folder: string): boolean {
  return `-${baseName(bare)}`.endsWith(`-${baseName(folder)}`);
}

/** A name is someone else's only if it is fixed, and has nothing of this project's names in it. */
function mayBeOurs(registry: Registry, bare: string): boolean {
  const isBuilt = ({ name }: Named): boolean => {
    const other = withoutTag(name);
    const owner = folderOf(other);
    return (
      other === bare ||
      (/[\w-]$/.test(owner) && !/^[^/]*[.:][^/]*$/.test(owner) && owner === folderOf(bare))
    );
  };
  const words = bare.split(/[^a-z\d]+/);
  return (
    bare.includes("*") ||
    namedBuilds(registry).some(isBuilt) ||
    registry.saved
      .memo(projectNames)
      .some((own) => words.includes(own) || (own.length > 4 && bare.includes(own)))
  );
}

/** The first word of the repository, its owner, each scope, and the name of each package that is built. */
function projectNames(registry: Registry): string[] {
  const names = allPackages(registry).flatMap(({ folder, name = "", manifest: { repository } }) => {
    const url = isRecord(repository) ? repository.url : repository;
    if (folder === "")
      return [...name.split("/"), ...(typeof url === "string" ? url.split(/[/:]/).slice(-2) : [])];
    // A package in `server` is often just called that.
    const isTelling = registry.memo(dockerUnits).includes(folder) && !folder.includes(name);
    return name.startsWith("@") || isTelling ? name : [];
  });
  return [...new Set(names.flatMap((name) => /[a-z\d]+/.exec(name.toLowerCase()) ?? []))];
}

function dockerUnits(registry: Registry): string[] {
  return [...deploymentsOf(registry).byFile].flatMap(([file, { stages }]) =>
    stages && unitOf(registry, file) === folderOf(file) && file.includes("/") ? folderOf(file) : [],
  );
}

/** The entry point and the command. One's own entry point discards the image's command. */
export function startupOf(
  container: Pick<Container, "entrypoint" | "command"> | undefined,
  image: Image | undefined,
): In<StartCommand>[] {
  const ofImage = (command: StartCommand | undefined): In<StartCommand> | undefined =>
    image && command && { ...command, file: image.file };
  return [
    container?.entrypoint ?? ofImage(image?.stage?.entrypoint),
    container?.command ?? (container?.entrypoint ? undefined : ofImage(image?.stage?.command)),
  ].filter((command) => command !== undefined);
}

/** Commands as one line for a shell. It holds values, so it stays in memory. */
export function commandLineOf(
  registry: Registry,
  commands: readonly In<StartCommand>[],
): { text: string; placeAt: (offset: number, name: string) => Place | undefined } {
  // An entry point in shell form takes no arguments.
  const last = commands.findIndex(({ file, syntax, parts: [part] }) => {
    return (
      syntax === "dockerfile" && !isExecForm(textOf(registry, file).slice(part?.start, part?.end))
    );
  });
  const pieces = commands
    .slice(0, last < 0 ? undefined : last + 1)
    .flatMap(({ file, ...command }) =>
      shellPiecesOf(textOf(registry, file), command).map((piece) => ({ file, piece })),
    );
  const placeAt = (offset: number, name: string): Place | undefined => {
    let rest = Math.max(0, offset);
    for (const { file, piece } of pieces) {
      if (rest <= piece.value.length) {
        const start = piece.locate(name, rest);
        return { file, ...linesOf(registry, file).span(start, start + name.length) };
      }
      rest -= piece.value.length + 1;
    }
    return undefined;
  };
  return { text: pieces.map(({ piece }) => piece.value).join(" "), placeAt };
}
