// "Checked 0 files" is no pass. This finds out why nothing was read where the user pointed.
import fs from "node:fs";
import path from "node:path";
import type { Registry } from "#model/registry";
import { isOfKnownFormat } from "#model/registry/read-facts";
import type { Unchecked } from "#sources/facts";
import { realPath } from "#sources/find-root";
import { isNeverListed } from "#sources/list-files";
import { selectionOf } from "#sources/selection";
import { firstOf } from "#support/collections";
import { unlessOutOfReach } from "#support/disk";
import { fileIn, foldersUpFrom, projectPath } from "#support/paths";
import { forTerminal } from "#support/plain-text";
import type { Invocation } from "./command.js";

export function isCheckable(registry: Registry, file: string): boolean {
  return registry.hasMark(file, "script") || registry.hasMark(file, "format");
}

/** Of the named paths, or else the root, those that hold code of which none was read. */
export function pathsNotRead(invocation: Invocation, registry: Registry): Unchecked[] {
  const named = invocation.paths();
  const seen = [
    ...registry.files.filter((file) => isCheckable(registry, file)),
    ...registry.unreadable.map(({ file }) => file),
  ];
  // Any one file covers the root.
  const covered = new Set((named.length > 0 ? seen : seen.slice(0, 1)).flatMap(foldersUpFrom));
  return (named.length > 0 ? named : [""]).flatMap((place) => {
    if (covered.has(place)) return [];
    const missed = firstMissed(registry, place);
    if (missed === undefined && place !== "") return [];
    // A commit hook passes every staged file, excluded or not.
    if (missed === place && (isExcluded(registry, place) || isNeverListed(place))) {
      invocation.warn(forTerminal(`${place} is excluded, so it was not checked.`));
      return [];
    }
    const cause =
      missed === undefined
        ? "there is no script, deployment or CI file here"
        : causeOf(registry, missed);
    return [{ file: place || ".", reason: `no file was checked: ${cause}` }];
  });
}

/** A file that would have been checked had it been read, or a link that may lead to some. */
function firstMissed(registry: Registry, place: string): string | undefined {
  const absolute = path.join(registry.root, place);
  const stats = fs.existsSync(absolute) ? fs.statSync(absolute) : undefined;
  if (!stats?.isDirectory())
    return stats && !registry.has(place) && isOfKnownFormat(place) ? place : undefined;
  if (leavesRoot(registry, place)) return place;
  if (fs.lstatSync(absolute).isSymbolicLink()) return undefined;
  const names = (unlessOutOfReach(() => fs.readdirSync(absolute)) ?? []).filter(
    (name) => !isNeverListed(name),
  );
  return firstOf(names.sort(), (name) => firstMissed(registry, fileIn(place, name)));
}

function causeOf(registry: Registry, file: string): string {
  if (leavesRoot(registry, file))
    return `${file} is a link that leads out of the root; check that place with --root`;
  const repository = foldersUpFrom(file).find(
    (folder) => folder !== "" && fs.existsSync(path.join(registry.root, folder, ".git")),
  );
  if (repository !== undefined)
    return `${repository} is a git repository of its own; check it with --root ${repository}`;
  if (!isExcluded(registry, file)) return `${file} is ignored by git, or is an installed package`;
  return `${file} is left out by include or exclude, or lies in a folder of fixtures that include does not name`;
}

function isExcluded({ config }: Registry, file: string): boolean {
  return !selectionOf(config)(file);
}

function leavesRoot({ root }: Registry, place: string): boolean {
  return projectPath(root, realPath(path.join(root, place))) === undefined;
}
