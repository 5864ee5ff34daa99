// Does CI run the tests of a package's siblings, and leave its own out?
import { ciProcesses, scriptProcesses } from "#model/processes/processes";
import { rootOf } from "#model/processes/tree";
import type { Process } from "#model/processes/types";
import type { Registry } from "#model/registry";
import { declaresTests, mayHoldTests } from "#model/tests/files";
import { ciTestRuns, testReachOf } from "#model/tests/reach";
import { selectsNothing } from "#model/tests/selection";
import { at } from "#sources/facts";
import { folderOf, isWithin } from "#support/paths";
import { counted } from "#support/wording";
import { testRunner } from "#tools/all";
import { workspaceOf } from "#tools/npm/members";
import { type Package, packageOf } from "#tools/npm/packages";
import { packageAround, scriptsOf } from "#tools/npm/workspaces";
import type { Finding } from "../types.js";
import { manualEntryFor } from "./manual.js";

export function packageLeftBehind(registry: Registry, manifest: string): Finding<"package">[] {
  const owner = packageOf(registry, manifest);
  if (!owner?.folder || owner.folder !== folderOf(manifest) || !scriptsOf(owner).has("test"))
    return [];
  const inCi = ciTestRuns(registry);
  if (inCi.some(({ code }) => code?.kind === "tests" && code.folder === owner.folder)) return [];
  const own = scriptProcesses(registry, owner).filter((run) =>
    rootOf(run).name.startsWith("script test "),
  );
  const runs = own.flatMap(({ code }) => (code?.kind === "tests" ? code : []));
  // Tests that drive a browser are often kept from CI on purpose.
  const isAlike = ({ code }: Process): boolean =>
    code?.kind === "tests" &&
    runs.some(
      ({ runner }) => !testRunner(runner)?.drivesBrowser || testRunner(code.runner)?.drivesBrowser,
    );
  const sibling = inCi.find((run) => isAlike(run) && isOfSibling(registry, run, owner));
  const isLeftOut = ciProcesses(registry).some(({ leftOut }) =>
    leftOut?.some(({ folder }) => folder === owner.folder),
  );
  if (!sibling || !own[0] || isLeftOut) return [];

  const files = registry
    .filesMarked("test")
    .filter((file) => isWithin(owner.folder, file) && mayHoldTests(registry, file))
    .filter((file) => runs.some(({ selects }) => selects(file).is === "selected"));
  const isByHand = files.every((file) => testReachOf(registry, file).by === "hand");
  const left = isByHand ? files.filter((file) => !manualEntryFor(registry, file)) : [];
  if (!left.some((file) => declaresTests(registry, file))) return [];
  const { start, end } = own[0].place;
  const job = rootOf(sibling);
  const theirs = packageAround(registry, sibling.code?.kind === "tests" ? sibling.code.folder : "");
  const data = {
    name: owner.name ?? owner.folder,
    files: counted(left.length, "test file"),
    job: `${job.name} (${at(job.place)})`,
    sibling: theirs?.name ?? theirs?.folder ?? "",
  };
  const related = [{ ...job.place, label: "This job runs the tests of another package" }];
  return [{ start, end, messageId: "package", data, related, otherFiles: left }];
}

function isOfSibling(
  registry: Registry,
  { code, doubt, owner: starter }: Process,
  owner: Package,
): boolean {
  if (code?.kind !== "tests" || code.folder === "" || doubt !== undefined) return false;
  // A step that picks out a file or two is there for those.
  if (
    code.filters.length > 0 &&
    (code.filteredAt || code.isBare || starter?.kind === "step" || starter?.kind === "job")
  )
    return false;
  const workspace = workspaceOf(registry, owner);
  const isSibling = workspace
    ? workspace.members.some(({ folder }) => folder === code.folder)
    : folderOf(code.folder) === folderOf(owner.folder);
  return isSibling && !selectsNothing(registry, code);
}
