// How one file routes its supplies. The registry joins these across files.
import type { Span } from "#sources/facts";

/** Keys that are written elsewhere. Paths are as the file gives them. */
export type Reference =
  /** An env file, or a Kustomize patch. */
  | { kind: "file"; path: string }
  /** A bundle such as `ConfigMap/api`; a templated name keeps its `{{ }}`. */
  | { kind: "object"; name: string; prefix?: string }
  /** A Helm named template, and the path in the values that it is given as `.`. */
  | { kind: "template"; name: string; context?: string }
  /** A dotted path in Helm values. `*` is any key; a leading `.` starts at the template's context. */
  | { kind: "values"; path: string };

export interface Env {
  /** The `start` of supply sites in this file. */
  supplies: number[];
  references: Reference[];
}

/** A container, a process or a CI action. */
export interface Receiver extends Env {
  name?: string;
  /** Its image, or the action that it runs, if the name is fixed text. */
  image?: string;
  /** It is built here, or its image is templated. With neither this nor `image`, it is a patch. */
  ours?: true;
  /** The Dockerfile that it is built from, and the programs that it starts. */
  runs?: string[];
  /** It runs before the service does. */
  init?: true;
  /** What an overlay or drop-in discards of the earlier files' keys. */
  resets?: { supplies?: true; references?: true; keys?: string[] };
}

export interface ServiceFacts extends Span {
  /** Empty where a Helm chart's own name is meant, or a patch is for every service. */
  name: string;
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

export interface DeploymentFacts {
  format:
    | "compose"
    | "kubernetes"
    | "helm-chart"
    | "helm-values"
    | "systemd"
    | "systemd-drop-in"
    | "other";
  services?: ServiceFacts[];
  /** Those that belong to no service. */
  receivers?: Receiver[];
  bundles?: Bundle[];
  /** Files and folders that this one brings in: Compose `include`, Kustomize `resources`. */
  includes?: string[];
  /** Kustomize patch files. They are brought in too, but define no service. */
  patches?: string[];
  /** Images that this file builds, or replaces by others. */
  ownImages?: string[];
  /** A chart's name, and the names by which its values reach other makers' charts. */
  chart?: { name: string; dependencies: { key: string; chart: string }[] };
  /** The `start` of shell supplies that take their value from the same key: `export K=${K:-x}`. */
  passedOn?: number[];
  /** Keys that `turbo.json` documents by pattern, such as `API_*`. */
  wildcards?: string[];
}
