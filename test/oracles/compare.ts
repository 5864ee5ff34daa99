import { execFileSync } from "node:child_process";
import { parseAllDocuments } from "yaml";
import { servicesIn, suppliesOf } from "#model/services/services";
import { createProject, splitFiles } from "../support/project.js";
import { registryOf } from "../support/registry.js";

/** One project, for a real tool and for livegate. `§` stands for `$`. */
export function setUp(fixture: string) {
  const files = splitFiles(fixture.replaceAll("§", "$"));
  const { root } = createProject(files);
  const registry = registryOf(files);
  return {
    root,
    /** Throws if the program is not on the PATH. */
    run: (program: string, ...args: string[]) =>
      execFileSync(program, args, { cwd: root, encoding: "utf8", stdio: "pipe" }),
    /** Each service's keys, as livegate sees them. */
    ours: (backend: string[]) =>
      Object.fromEntries(
        servicesIn(registry, backend).map(({ name }) => [
          name,
          sorted(suppliesOf(registry, backend, name).map(({ key }) => key)),
        ]),
      ),
  };
}

export const sorted = (keys: string[]) => [...new Set(keys)].sort();

/** Each Deployment's keys, as a cluster would give them to its containers. */
export function keysInManifests(rendered: string) {
  const objects = parseAllDocuments(rendered).map((document) => document.toJS());
  const keysFrom = ({ configMapRef, secretRef, prefix = "" }) => {
    const [kind, { name }] = configMapRef ? ["ConfigMap", configMapRef] : ["Secret", secretRef];
    const { data, stringData } = objects.find(
      (each) => each?.kind === kind && each.metadata.name === name,
    );
    return Object.keys({ ...data, ...stringData }).map((key) => prefix + key);
  };
  const keysOf = ({ env, envFrom }) => [
    ...(env ?? []).map(({ name }) => name),
    ...(envFrom ?? []).flatMap(keysFrom),
  ];
  return Object.fromEntries(
    objects
      .filter((each) => each?.kind === "Deployment")
      .map(({ metadata, spec }) => [
        metadata.name,
        sorted(spec.template.spec.containers.flatMap(keysOf)),
      ]),
  );
}
