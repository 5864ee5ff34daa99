// What a build makes of a Dockerfile: the stage that it ends at, and where our files are in it.
import path from "node:path";
import type { Placed, Stage } from "#formats/deployment/types";
import { firstOf } from "#support/collections";
import { baseName, fileIn, folderOf, foldersUpFrom, isWithin } from "#support/paths";
import { resolvePath } from "../processes/script.js";
import type { Registry } from "../registry.js";
import { unitOf } from "../units.js";
import type { Container } from "./containers.js";
import { deploymentsOf } from "./deployments.js";

const MOST_MOUNTS = 500;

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

export function stageNamed(stages: readonly Stage[], wanted: string): Stage | undefined {
  return stages.find(({ name }, index) => name === wanted || String(index) === wanted);
}

/** Of the folders around a Dockerfile, the nearest that has the most of what it copies. */
function likelyContext(registry: Registry, file: string, stages: readonly Stage[]): string {
  const sources = stages.flatMap(({ copies }) => copies).filter(({ from }) => from === undefined);
  const score = (folder: string): number =>
    sources.filter(({ source }) => exists(registry, joinPath(folder, source))).length;
  const folders = [unitOf(registry, file), ...foldersUpFrom(folderOf(file))];
  return folders.reduce((best, folder) => (score(folder) > score(best) ? folder : best));
}

/** Where the project's files are in a stage. Later ones lie over earlier ones. */
export function mountsOf(registry: Registry, image: Image, stage: Stage): Placed[] {
  const earlier = image.stages.slice(0, image.stages.indexOf(stage));
  const copied = new Map<Stage, Placed[]>();
  const mountsIn = (each: Stage): Placed[] =>
    each.copies.flatMap(({ source, target, from, intoFolder }): Placed[] => {
      const origin = from === undefined ? undefined : stageNamed(earlier, from);
      if (from !== undefined && !origin) return [];
      const there = origin ? (copied.get(origin) ?? []) : [{ source: image.context, target: "/" }];
      const whole = path.posix.resolve(
        "/",
        source.replace(/(?<=package)\*(?=\.json$)|(?<=\.json)\*$|(?<=^|\/)\*$/, ""),
      );
      const found = projectPathOf(there, whole);
      const isFile = found !== undefined && registry.has(found);
      const inner = there.filter(
        (mount) => mount.target !== whole && isInside(whole, mount.target),
      );
      return [
        ...(found === undefined
          ? []
          : [
              {
                source: found,
                target: isFile && intoFolder ? path.posix.join(target, baseName(whole)) : target,
              },
            ]),
        ...inner.map((mount) => ({
          ...mount,
          target: path.posix.join(target, mount.target.slice(whole.length)),
        })),
      ];
    });
  // A long chain of stages that copy each other whole would otherwise double the list at each step.
  for (const each of [...earlier, stage]) copied.set(each, mountsIn(each).slice(-MOST_MOUNTS));
  return copied.get(stage) ?? [];
}

/** The project's folder that a container's folder stands for, though only parts of it were copied. */
export function folderAt(mounts: readonly Placed[], workdir: string): string | undefined {
  const implied = ({ source, target }: Placed): string | undefined => {
    const below = path.posix.relative(workdir, target);
    if (below === "" || below.startsWith("..") || !`/${source}`.endsWith(`/${below}`))
      return undefined;
    return source.slice(0, -below.length).replace(/\/$/, "");
  };
  const latest = mounts.toReversed();
  return (
    firstOf(
      latest.filter(({ target }) => target === path.posix.join(workdir, "package.json")),
      implied,
    ) ??
    projectPathOf(mounts, workdir) ??
    firstOf(latest, implied)
  );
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
        return written === workdir ? exists(registry, found) : registry.has(found);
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

function isInside(folder: string, absolute: string): boolean {
  return isWithin(folder.replace(/\/$/, ""), absolute);
}

function exists(registry: Registry, file: string | undefined): boolean {
  return file !== undefined && (registry.has(file) || registry.saved.memo(allFolders).has(file));
}

function allFolders({ files }: Registry): Set<string> {
  return new Set([...new Set(files.map(folderOf))].flatMap(foldersUpFrom));
}
