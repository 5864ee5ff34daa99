// Which files that are not committed may be in an image or a container: an operator's `.env`, say.
import { pathMatcher } from "#support/globs";
import { baseName, fileIn, folderOf, isWithin } from "#support/paths";
import type { MayHold } from "#tools/launch";
import { textOf } from "#tools/texts";
import { isExampleEnvFile } from "../keys/examples.js";
import type { Registry } from "../registry.js";
import type { Container } from "../services/containers.js";
import { type Image, mountsOf } from "../services/stages.js";

/** As a file's name, not as in `process.env`. */
const NAMES_ENV_FILE = /(?<![\w)\]])\.env\b/;

/** Whether a Dockerfile or a workflow speaks of an env file, which one of its commands may then make. */
export function mayWriteEnvFile(registry: Registry, file: string): boolean {
  return NAMES_ENV_FILE.test(withoutComments(textOf(registry, file)));
}

export function mayBeInImage(registry: Registry, image: Image): MayHold {
  return (file, isHabit) => {
    if (mayWriteEnvFile(registry, image.file)) return true;
    // Only Compose is known to build from someone's working folder. CI builds from a checkout.
    if (!image.args || !isWithin(image.context, file)) return false;
    const isCopied = image.stages.some((stage) =>
      mountsOf(registry, image, stage).some(({ source }) => isWithin(source, file)),
    );
    return (
      isCopied && !isIgnored(registry, image, file) && (!isHabit || hasExample(registry, file))
    );
  };
}

export function mayBeInContainer(
  registry: Registry,
  { volumes, mounts, definition }: Container,
  image: Image | undefined,
  workdir: string,
): MayHold {
  const mayBeMounted = (target: string): boolean =>
    `${workdir}/`.startsWith(`${target.replace(/\/$/, "")}/`) || /env|[{$]/i.test(baseName(target));
  return (file, isHabit) =>
    definition.format.startsWith("systemd") ||
    volumes.some(mayBeMounted) ||
    mounts.some(({ source }) => isWithin(source, file)) ||
    (!isHabit && volumes.some((target) => baseName(target) === baseName(folderOf(file)))) ||
    (image !== undefined && mayBeInImage(registry, image)(file, isHabit));
}

function isIgnored(
  registry: Registry,
  { file: dockerfile, context }: Image,
  file: string,
): boolean {
  const text =
    registry.text(`${dockerfile}.dockerignore`) ??
    textOf(registry, fileIn(context, ".dockerignore"));
  const patterns = (withoutComments(text).match(/\S.*/g) ?? []).map((line) =>
    line.trim().replace(/^(!?)\//, "$1"),
  );
  const inContext = file.slice(context.length).replace(/^\//, "");
  // The last pattern that matches decides.
  const last = patterns.findLast(
    (each) => each !== "!" && pathMatcher([each.replace(/^!/, "")])(inContext),
  );
  return last !== undefined && !last.startsWith("!");
}

function hasExample(registry: Registry, file: string): boolean {
  return registry
    .filesMarked("format")
    .some((each) => folderOf(each) === folderOf(file) && isExampleEnvFile(each));
}

function withoutComments(text: string): string {
  return text.replace(/^\s*#.*/gm, "");
}
