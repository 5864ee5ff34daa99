// What one file says of services and images. The model joins these across files.
import type { Span } from "#sources/facts";
import type { ScalarSpan } from "../ci/types.js";

/** Keys that are written elsewhere. Paths are as the file gives them. */
export type EnvReference =
  | { kind: "file"; path: string; at?: Span }
  /** A bundle such as `ConfigMap/api`; a templated name keeps its `{{ }}`. */
  | { kind: "object"; name: string; prefix?: string; at?: Span }
  /** A Helm named template, and the path in the values that it is given as `.`. */
  | { kind: "template"; name: string; context?: string }
  /** A dotted path in Helm values. `*` is any key; a leading `.` starts at the template's context. */
  | { kind: "values"; path: string };

/** A line that may give any key. */
export interface Blind extends Span {
  reason: string;
}

export interface Env {
  /** The `start` of supply sites in this file; -1 keeps the position of an entry that is no key. */
  supplies: number[];
  references: EnvReference[];
  /** What an overlay, patch or drop-in discards of the earlier files' keys. */
  resets?: { supplies?: true; references?: true; keys?: string[] };
  blind?: Blind;
}

/** A command may hold values, so only its place is kept. */
export interface StartCommand {
  /** `words` has a part for each, and `unknown` has none. The others have one, in that quoting. */
  syntax: "words" | "line" | "dockerfile" | "systemd" | "toml" | "unknown";
  parts: ScalarSpan[];
  /** The keys that it sets, as `KEY=x program` does. */
  supplies: number[];
}

/** What a container starts. The `command` follows the `entrypoint`. */
interface Startup {
  entrypoint?: StartCommand;
  command?: StartCommand;
  workdir?: string;
}

export interface Build {
  context?: string;
  /** In Compose it is relative to the context. */
  dockerfile?: string;
  target?: string;
  args?: (Span & { key: string })[];
}

/** A file or folder of the project, and the absolute path that it has in a container. */
export interface Placed {
  source: string;
  target: string;
}

/** A container, a process or a CI action; or what an overlay or patch changes in one. */
export interface Receiver extends Env, Startup {
  name?: string;
  at?: Span;
  /** Its image, or the action that it runs, with `*` for the parts that are computed. */
  image?: string;
  /** The path in a chart's values that names its image. */
  imageAt?: string;
  build?: Build;
  mounts?: Placed[];
  /** Where anything at all is mounted. */
  volumes?: string[];
  /** Those on the host. */
  ports?: number[];
  /** It runs before the service does. */
  init?: true;
  /** A patch removes it. */
  deleted?: true;
  /** A JSON patch knows a container by its position, and an entry of its lists too: -1 is the end. */
  position?: number;
  splice?: { list: "supplies" | "references"; index: number; drops: number };
}

export interface ServiceFacts extends Span {
  /** Empty where a Helm chart's own name is meant, or a patch names no service. */
  name: string;
  /** In Kubernetes, such as `Deployment`. */
  kind?: string;
  aliases: string[];
  receivers: Receiver[];
  extends?: { service: string; path?: string };
  /** It only changes a service that is defined elsewhere. */
  patch?: true;
}

/** Keys that others refer to by name: a ConfigMap, a named template, a map of Helm values. */
export interface Bundle extends Env {
  name: string;
  /** For Helm values: the image that is configured beside them. */
  image?: string;
}

/** A Kustomize patch or component. */
export interface Patch {
  path?: string;
  inline?: ServiceFacts[];
  /** `name` is a regular expression. One that is `vague` also picks by something else. */
  target?: { name?: string; kind?: string; vague?: true };
}

/** A Dockerfile's stage. All but `runs` includes what it inherits from the stage that it is `FROM`. */
export interface Stage extends Span, Startup {
  /** As `--from` and `--target` give it: its position, if it has no name. */
  name: string;
  /** The stage that it is `FROM`. */
  base?: string;
  /** The image at the start of its `FROM` chain. */
  image: string;
  /** Its `ENV`. */
  supplies: number[];
  /** Of those, the ones that only copy the `ARG` of their name. */
  ofArgs: number[];
  /** The keys that its commands write to an env file or a profile. */
  written: number[];
  args: (Span & { key: string; hasDefault?: true })[];
  /** A source is in the build context, unless it is `from` a stage or an image. */
  copies: (Placed & { from?: string; intoFolder?: true })[];
  /** `secrets` are the keys that are mounted for the one command. */
  runs: { command: StartCommand; workdir: string; start: number; secrets: string[] }[];
  workdir: string;
}

export interface DeploymentFacts {
  format:
    | "compose"
    | "kubernetes"
    | "helm-chart"
    | "helm-values"
    | "systemd"
    | "systemd-drop-in"
    | "dockerfile"
    | "fly"
    | "render"
    | "other";
  services?: ServiceFacts[];
  /** Those that belong to no service. */
  receivers?: Receiver[];
  bundles?: Bundle[];
  stages?: Stage[];
  /** Files and folders that this one brings in: Compose `include`, Kustomize `resources`. */
  includes?: string[];
  /** In the order in which they apply. Only a Kustomization has this. */
  patches?: Patch[];
  /** Images that this file builds, or replaces by the image that they are the `sameAs`. */
  builds?: (Build & { image: string; sameAs?: string })[];
  /** The images that Helm values name, by their path. */
  images?: Record<string, string>;
  /** A chart's name, and the names by which its values reach other makers' charts. */
  chart?: { name: string; dependencies: { key: string; chart: string }[] };
  /** Keys that `turbo.json` documents by pattern, such as `API_*`. */
  wildcards?: string[];
}
