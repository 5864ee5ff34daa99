// From the command line to the refusals that it asks for.
import { type Past, pastOf } from "#guards/past";
import { type RefusalSite, sitesIn } from "#guards/refusals/sites";
import { isProduct } from "#model/product-code";
import type { Registry } from "#model/registry";
import type { Unchecked } from "#sources/facts";
import { isSpecimen } from "#sources/test-paths";
import { groupBy } from "#support/collections";
import { InputError } from "#support/errors";
import { withoutLayout } from "#support/layout";
import { memoizeByText } from "#support/memoize";
import { isWithin } from "#support/paths";
import type { Invocation } from "../command.js";
import { pathsNotRead } from "../not-read.js";

export interface ChosenRefusals {
  sites: RefusalSite[];
  /** Those in the same files, too. */
  all: RefusalSite[];
  unchecked: Unchecked[];
}

export function chooseRefusals(invocation: Invocation, registry: Registry): ChosenRefusals {
  const shard = shardOf(invocation);
  const ref = invocation.string("base");
  const past = ref === undefined ? undefined : pastOf(invocation.project, ref);
  const paths = invocation.positionals.length > 0 ? invocation.paths() : [""];
  // A script or a sample is no product code, unless the user names its folder.
  const isWanted = (file: string): boolean =>
    (past?.changed.has(file) ?? true) &&
    paths.some((given) => {
      const below = file.slice(given === file ? file.lastIndexOf("/") + 1 : given.length);
      return isWithin(given, file) && !isSpecimen(below) && isProduct(registry, file, below);
    });
  const { sites: all, unparsed } = sitesIn(
    registry,
    registry.filesMarked("script").filter(isWanted),
  );
  const sites = past ? all.filter(touchedSince(registry, past)) : all;
  const covers = invocation.pathFilter();
  return {
    sites: shard ? partOf(sites, shard) : sites,
    all,
    unchecked: [
      ...unparsed.map((file) => ({
        file,
        reason: registry.facts(file).problem ?? "it cannot be read",
      })),
      ...registry.unreadable.filter(({ file }) =>
        registry.has(file) ? isWanted(file) : covers(file),
      ),
      ...(invocation.positionals.length > 0 ? pathsNotRead(invocation, registry) : []),
    ],
  };
}

/** A function that was only formatted, or whose file was renamed, is as it was. */
function touchedSince(
  registry: Registry,
  { registry: base, changed }: Past,
): (site: RefusalSite) => boolean {
  const before = memoizeByText((file: string) => withoutLayout(base.text(file) ?? ""));
  const gone = [...changed].filter((file) => !registry.has(file));
  return ({ tree, file, region }) => {
    const text = withoutLayout(tree.textOf(region));
    return (base.has(file) ? [file] : gone).every((each) => !before(each).includes(text));
  };
}

function shardOf(invocation: Invocation): { index: number; count: number } | undefined {
  const given = invocation.string("shard");
  if (given === undefined) return undefined;
  const [index = 0, count = 0] = /^(\d{1,4})\/(\d{1,4})$/.exec(given)?.slice(1).map(Number) ?? [];
  if (index >= 1 && index <= count) return { index, count };
  throw new InputError(`--shard must be like 2/4, the second of four parts, not "${given}".`);
}

/** Neighbours share their tests, so a part is a run of whole files. */
function partOf(
  sites: readonly RefusalSite[],
  { index, count }: { index: number; count: number },
): RefusalSite[] {
  let before = 0;
  return [...groupBy(sites, ({ file }) => file).values()].flatMap((own) => {
    const part = Math.floor(((before + own.length / 2) * count) / sites.length) + 1;
    before += own.length;
    return part === index ? own : [];
  });
}
