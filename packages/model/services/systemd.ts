// systemd services, with their drop-ins.
import { compareText } from "#support/collections";
import { baseName, folderOf } from "#support/paths";
import type { Registry } from "../registry.js";
import { changed, type Container, containerOf, withoutBase } from "./containers.js";
import { type Definition, deploymentsOf } from "./deployments.js";
import type { Scope } from "./scope.js";

export function systemdContainers(registry: Registry, scope: Scope): Container[] {
  const { definitions } = deploymentsOf(registry);
  const isInScope = ({ file }: Definition): boolean => scope?.has(file) ?? true;
  const units = definitions.filter(({ format }) => format === "systemd");
  // systemd applies them in the order of their names.
  const dropIns = definitions
    .filter(({ format }) => format === "systemd-drop-in")
    .sort((a, b) => compareText(baseName(a.file), baseName(b.file)));
  const isBeside = (dropIn: Definition, unit: Definition): boolean =>
    folderOf(folderOf(dropIn.file)) === folderOf(unit.file);
  const belongsTo = (dropIn: Definition, unit: Definition): boolean =>
    dropInApplies(dropIn.name, unit.name) &&
    (isBeside(dropIn, unit) ||
      (scope?.has(dropIn.file) ??
        !units.some((other) => other.name === unit.name && isBeside(dropIn, other))));

  const own = units.filter(isInScope);
  const orphans = dropIns.filter(
    (each) => isInScope(each) && !own.some((unit) => belongsTo(each, unit)),
  );
  return [...own, ...orphans].map((unit) => {
    let container = containerOf(registry, unit, unit.receivers[0]);
    if (unit.patch) container = withoutBase(container);
    for (const dropIn of unit.patch ? [] : dropIns.filter((each) => belongsTo(each, unit)))
      for (const receiver of dropIn.receivers)
        container = changed(registry, container, dropIn, receiver);
    return { ...container, scope };
  });
}

/** `service.d` is for every service, and `web-.service.d` for each `web-*`. */
export function dropInApplies(dropIn: string, unit: string): boolean {
  return dropIn === unit || dropIn === "" || (dropIn.endsWith("-") && unit.startsWith(dropIn));
}
