// What a build makes of a Dockerfile: the stage that it ends at, and where our files are in it.
import path from "node:path";
import { shellPiecesOf } from "#formats/deployment/commands";
import type { Placed, Stage } from "#formats/deployment/types";
import { distinct, reachedFrom } from "#support/collections";
import { baseName, fileIn, folderOf, foldersUpFrom, isWithin } from "#support/paths";
import { deployedByPnpm } from "#tools/pnpm";
import { textOf } from "#tools/texts";
import { isInProject } from "../folders.js";
import { commandsOf, resolvePath } from "../processes/script.js";
import type { Registry } from "../registry.js";
import { unitOf } from "../units.js";
import type { Container } from "./containers.js";
import { deploymentsOf } from "./deployments.js";

const MOST_MOUNTS = 500;
/** `package*.json`, `a.json*` and `folder/*` mean much the same without it. */
const NEEDLESS_STAR = /(?<=package)\*(?=\.json$)|(?<=\.json|^|\/)\*$/;
/** `turbo prune --docker` leaves copies of the workspace here. */
const PRUNED = /(?:^|\/)out\/(?:full|json)$/;

/** An image that is built from this repository. */
export interface Image {
  /** Its Dockerfile. Empty if that is not here. */
  file: string;
  context: string;
  stages: readonly Stage[];
  /** The last one, or the build's target. */
  stage: Stage | undefined;
  /** Undefined where the build may be given any. */
  args: NonNullable<Container["build"]>["args"] | undefined;
}

export function imageBuiltBy(registry: Registry, build: NonNullable<Container["build"]>): Image {
  const { byFile } = deploymentsOf(registry);
  const { context, dockerfile, target, args } = build;
  const isCompose = byFile.get(build.file)?.format === "compose";
  // The paths of a script or a workflow start at the folder where it runs, which is often the root.
  const found = (isCompose ? [folderOf(build.file)] : [folderOf(build.file), ""]).map((start) => {
    const folder = joinPath(start, context ?? ".");
    return {
      folder,
      file: joinPath(isCompose || !dockerfile ? folder : start, dockerfile ?? "Dockerfile") ?? "",
    };
  });
  const { file = "", folder } = found.find((each) => registry.has(each.file)) ?? {
    folder: found[0]?.folder,
  };
  const stages = byFile.get(file)?.stages ?? [];
  const isStated = isCompose || context !== undefined || file === "";
  return {
    file,
    context: (isStated ? folder : undefined) ?? likelyContext(registry, file, stages),
    stages,
    stage: target === undefined ? stages.at(-1) : stageNamed(stages, target.toLowerCase()),
    args: isCompose ? args : undefined,
  };
}

/** A Dockerfile as a plain `docker build` would take it. */
export function imageOfDockerfile(registry: Registry, file: string): Image {
  return imageBuiltBy(registry, { file, dockerfile: baseName(file), args: [] });
}

/** A stage, and those that it starts from or copies from. A build runs no others. */
export function stagesBehind({ stages }: Image, stage: Stage): Set<Stage | undefined> {
  return reachedFrom<Stage | undefined>([stage], (each) =>
    [each?.base, ...(each?.copies ?? []).map(({ from }) => from)].flatMap((name) =>
      name === undefined ? [] : (stageNamed(stages, name) ?? []),
    ),
  );
}

function stageNamed(stages: readonly Stage[], wanted: string): Stage | undefined {
  return stages.find(({ name }, index) => name === wanted || String(index) === wanted);
}

/** Of the folders around a Dockerfile, the nearest that has the most of what it copies. */
function likelyContext(registry: Registry, file: string, stages: readonly Stage[]): string {
  const sources = stages.flatMap(({ copies }) => copies).filter(({ from }) => from === undefined);
  const score = (folder: string): number =>
    sources.filter(({ source }) => isInProject(registry, joinPath(folder, source))).length;
  const folders = [unitOf(registry, file), ...foldersUpFrom(folderOf(file))];
  return folders.reduce((best, folder) => (score(folder) > score(best) ? folder : best));
}

/** Where the project's files are in a stage. Later ones lie over earlier ones. */
export function mountsOf(registry: Registry, image: Image, stage: Stage): Placed[] {
  const copied = new Map<Stage | undefined, Placed[]>();
  // Folders merge, so one that the build makes hides neither what is committed nor what is deeper.
  const rank = ({ source, target }: Placed): number =>
    target.replace(/\/$/, "").split("/").length * 2 + Number(isInProject(registry, source));
  for (const each of image.stages.slice(0, image.stages.indexOf(stage) + 1)) {
    const mounts = each.copies.flatMap((copy) => {
      if (copy.from === undefined)
        return placedBy(registry, copy, [{ source: image.context, target: "/" }]);
      return placedBy(registry, copy, copied.get(stageNamed(image.stages, copy.from)) ?? []);
    });
    mounts.push(...deployedIn(registry, image, each));
    // A chain of stages that copy each other whole could double the list at each step.
    copied.set(
      each,
      distinct(mounts)
        .sort((a, b) => rank(a) - rank(b))
        .slice(0, MOST_MOUNTS),
    );
  }
  return copied.get(stage) ?? [];
}

/** The packages that a stage, or one that it starts from, gathers into folders of their own. */
function deployedIn(registry: Registry, image: Image, stage: Stage): Placed[] {
  const text = textOf(registry, image.file);
  if (!text.includes("deploy")) return [];
  const earlier = image.stages.slice(0, image.stages.indexOf(stage));
  const base = earlier.findLast(({ name }) => name === stage.base);
  const own = stage.runs.flatMap(({ command, workdir }) => {
    const script = shellPiecesOf(text, command)
      .map(({ value }) => value)
      .join(" ");
    return (commandsOf(script) ?? []).flatMap(({ words }) => {
      const found = deployedByPnpm(registry, words);
      return found ? { ...found, target: path.posix.resolve(workdir, found.target) } : [];
    });
  });
  return [...(base ? deployedIn(registry, image, base) : []), ...own];
}

/** What one `COPY` brings from a file system whose project files are `there`. */
function placedBy(
  registry: Registry,
  copy: Stage["copies"][number],
  there: readonly Placed[],
): Placed[] {
  const from = path.posix.resolve("/", copy.source.replace(NEEDLESS_STAR, ""));
  const inner = there
    .filter(({ target }) => target !== from && isWithin(from.replace(/\/$/, ""), target))
    .map(({ source, target }) => ({
      source,
      target: path.posix.join(copy.target, target.slice(from.length)),
    }));
  const found = projectPathOf(there, from);
  if (found === undefined) return inner;
  const source = isInProject(registry, found) ? found : found.replace(PRUNED, "");
  const name = copy.intoFolder && registry.has(source) ? baseName(from) : "";
  return [{ source, target: path.posix.join(copy.target, name) }, ...inner];
}

/** The project's folder that a container's folder stands for, though only parts of it were copied. */
export function folderAt(
  registry: Registry,
  mounts: readonly Placed[],
  workdir: string,
): string | undefined {
  const implied = ({ source, target }: Placed): string[] => {
    const below = path.posix.relative(workdir, target);
    const isAlike = /^\.?[^.]/.test(below) && `/${source}`.endsWith(`/${below}`);
    return isAlike ? [source.slice(0, -below.length).replace(/\/$/, "")] : [];
  };
  const manifest = path.posix.join(workdir, "package.json");
  const candidates = [
    ...mounts
      .filter(({ target }) => target === manifest)
      .flatMap(implied)
      .reverse(),
    ...[projectPathOf(mounts, workdir) ?? []].flat(),
    ...mounts.flatMap(implied),
  ];
  return candidates.find((folder) => isInProject(registry, folder)) ?? candidates[0];
}

/** A unit names paths on its machine. The checkout is where one of them ends in a path of ours. */
export function checkoutAround(
  registry: Registry,
  unitFile: string,
  paths: readonly string[],
  workdir = "",
): Placed[] {
  const unit = unitOf(registry, unitFile);
  for (const written of [...paths, workdir]) {
    for (const { index } of written.matchAll(/(?<=.)\//g)) {
      const source = [unit, ""].find((folder) => {
        const found = fileIn(folder, written.slice(index + 1));
        return written === workdir ? isInProject(registry, found) : registry.has(found);
      });
      if (source !== undefined) return [{ source, target: written.slice(0, index) }];
    }
  }
  return workdir.startsWith("/") ? [{ source: unit, target: workdir }] : [];
}

function projectPathOf(mounts: readonly Placed[], absolute: string): string | undefined {
  return resolvePath({ cwd: undefined, mounts }, absolute);
}

function joinPath(cwd: string | undefined, written: string): string | undefined {
  return resolvePath({ cwd, mounts: [] }, written);
}
