import type { ParityGroup } from "#config/types";
import { keysOf, takesFromEnvironment } from "#model/keys/keys";
import { type Deployed, deployedServices } from "#model/processes/services";
import { withDescendants } from "#model/processes/tree";
import type { Registry } from "#model/registry";
import { givenTo } from "#model/services/containers";
import { namesOf } from "#model/services/names";
import { groupBy, remember } from "#support/collections";
import { baseName, fileIn, folderOf } from "#support/paths";
import { listOfSome } from "#support/wording";
import { nearestFile } from "#tools/nearest-file";

/** A parity group, as it is written in the configuration. */
export interface ProposedGroup {
  payload: string[];
  backends: Record<string, { files: string[]; service?: string }>;
  services?: false;
}

/** The code of one package, and the keys that it reads. */
interface Code {
  folder: string;
  files: string[];
  keys: Set<string>;
}

interface Service {
  name: string;
  file: string;
  code: Code | undefined;
}

/** The services that one folder defines in one format. */
interface Deployment {
  folder: string;
  format: string;
  services: Service[];
}

const MANIFESTS = ["package.json", "pyproject.toml", "requirements.txt"];
const NOT_DEPLOYED = /(?:^|\/)(?:examples?|samples?|docs?|e2e|tests?|\.devcontainer)\//;
/** One key in common is most often `PORT` or `NODE_ENV`. */
const FEWEST_SHARED_KEYS = 2;

/** Groups for the packages to which two deployments or more supply keys. */
export function proposeParityGroups(registry: Registry): Map<string, ProposedGroup> {
  const deployed = comparableServices(registry);
  const codes = deployed.length < 2 ? [] : codeOf(registry);
  const deployments = deploymentsOf(registry, deployed, codes);
  const groups = new Map<string, ProposedGroup>();
  for (const code of codes) {
    const backends = deployments
      .map((deployment) => ({
        deployment,
        running: deployment.services.filter((service) => service.code === code),
      }))
      .filter(({ running }) => running.length > 0);
    if (backends.length < 2) continue;

    const group: ProposedGroup = { payload: payloadOf(code), backends: {} };
    for (const { deployment, running } of backends) {
      const names = new Set(running.map(({ name }) => name));
      const isWhole = deployment.services.every(({ name }) => names.has(name));
      const service = !isWhole && names.size === 1 ? running[0]?.name : undefined;
      const rivals = backends.map((backend) => backend.deployment);
      group.backends[nameOf(deployment, rivals)] = { files: filesOf(deployment, running), service };
    }
    // Service names differ between formats too often to be worth proposing.
    if (new Set(backends.map(({ deployment }) => deployment.format)).size > 1)
      group.services = false;
    if (Object.values(group.backends).some(({ service }) => service)) group.services = false;
    const short = baseName(code.folder) || "app";
    groups.set(groups.has(short) ? code.folder : short, group);
  }
  return groups;
}

/** The same, as a configuration that declared them would give them. */
export function proposedAsDeclared(registry: Registry): ParityGroup[] {
  const none = { byDesign: [], knownGaps: [] };
  return [...proposeParityGroups(registry)].map(([name, { payload, backends, services }]) => ({
    name,
    payload,
    match: ["*"],
    shared: [],
    aliases: [],
    backends: Object.entries(backends).map(([backend, own]) => ({
      name: backend,
      mustNotContain: [],
      ...own,
    })),
    keys: { ...none, internal: [] },
    services: services ?? none,
  }));
}

/** A clause, for a project in which no group is found. */
export function whyNoGroup(registry: Registry): string {
  const deployments = deploymentsOf(registry, comparableServices(registry), codeOf(registry));
  const filesOfOne = ({ services }: Deployment): string => services[0]?.file ?? "";
  const ours = deployments.filter(({ services }) => services.some(({ code }) => code));
  if (deployments.length === 0)
    return "no Compose, Kubernetes, Helm, systemd, Fly.io or Render file defines a service";
  if (ours.length === 0)
    return `no service in ${listOfSome(deployments.map(filesOfOne))} is seen to run code of this project that reads a key`;
  const files = listOfSome(ours.map(filesOfOne));
  return ours.length === 1
    ? `only one deployment runs this project's code (${files})`
    : `${files} each run different code`;
}

function comparableServices(registry: Registry): Deployed[] {
  return deployedServices(registry).filter(
    ({ container: { init, definition } }) =>
      !init &&
      !definition.patch &&
      definition.format !== "dockerfile" &&
      !NOT_DEPLOYED.test(definition.file),
  );
}

function deploymentsOf(
  registry: Registry,
  deployed: readonly Deployed[],
  codes: readonly Code[],
): Deployment[] {
  const deployments = new Map<string, Deployment>();
  for (const each of deployed) {
    const { definition } = each.container;
    const { file, format } = definition;
    const folder = folderOf(nearestFile(registry, folderOf(file), "Chart.yaml") ?? file);
    const { services } = remember(deployments, `${format} ${folder}`, () => ({
      folder,
      format,
      services: [],
    }));
    services.push({
      name: namesOf(registry, definition).name,
      file,
      code: codeRunBy(registry, each, codes),
    });
  }
  return [...deployments.values()];
}

function codeOf(registry: Registry): Code[] {
  const reads = registry.files
    .filter((file) => registry.hasMark(file, "script") && !registry.hasMark(file, "test"))
    .flatMap((file) => keysOf(registry).inFile(file))
    .filter(takesFromEnvironment);
  const byPackage = groupBy(reads, ({ file }) => packageFolderOf(registry, file));
  return [...byPackage].map(([folder, places]) => ({
    folder,
    files: [...new Set(places.map(({ file }) => file))],
    keys: new Set(places.map(({ key }) => key)),
  }));
}

/** What its command runs. Failing that, the package that reads a fair part of what it is given. */
function codeRunBy(
  registry: Registry,
  { process, container }: Deployed,
  codes: readonly Code[],
): Code | undefined {
  if (process.code?.kind === "foreign") return undefined;
  const started = withDescendants([process])
    .flatMap(({ code }) =>
      code?.kind === "file" && registry.hasMark(code.file, "script") ? code.file : [],
    )
    .at(-1);
  const known =
    started && codes.find(({ folder }) => folder === packageFolderOf(registry, started));
  if (known) return known;
  const given = [...new Set(givenTo(registry, container).places.map(({ key }) => key))];
  let best: Code | undefined;
  let most = Math.max(FEWEST_SHARED_KEYS, Math.ceil(given.length / 2)) - 1;
  for (const code of codes) {
    const shared = given.filter((key) => code.keys.has(key)).length;
    if (shared > most) [best, most] = [code, shared];
  }
  return best;
}

function packageFolderOf(registry: Registry, file: string): string {
  return folderOf(nearestFile(registry, folderOf(file), ...MANIFESTS) ?? "");
}

function payloadOf({ folder, files }: Code): string[] {
  const source = fileIn(folder, "src");
  if (files.some((file) => file.startsWith(`${source}/`))) return [`${literally(source)}/**`];
  if (folder !== "") return [`${literally(folder)}/**`];
  return [...new Set(files.map((file) => literally(file).replace(/\/.*/, "/**")))];
}

function filesOf({ folder, format }: Deployment, running: readonly Service[]): string[] {
  if (folder !== "" && /^(?:kubernetes|systemd)$/.test(format)) return [`${literally(folder)}/**`];
  return [...new Set(running.map(({ file }) => literally(file)))];
}

/** The shortest name that tells a deployment from the others. */
function nameOf(deployment: Deployment, all: readonly Deployment[]): string {
  const namings = [
    ({ format }: Deployment) => format,
    ({ folder, format }: Deployment) => baseName(folder) || format,
  ];
  const naming = namings.find((name) => new Set(all.map(name)).size === all.length);
  return naming?.(deployment) ?? `${deployment.folder}/${deployment.format}`;
}

function literally(path: string): string {
  return path.replace(/[()[\]{}!?]/g, "\\$&");
}
