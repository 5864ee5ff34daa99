import type { Bundle, DeploymentFacts } from "#formats/deployment/types";
import { append, firstOf, remember } from "#support/collections";
import { baseName, folderOf, foldersUpFrom } from "#support/paths";
import type { Registry } from "../registry.js";
import { deploymentsOf, type In } from "./deployments.js";

export interface Chart {
  folder: string;
  name: string;
  dependencies: NonNullable<DeploymentFacts["chart"]>["dependencies"];
  templates: string[];
  /** The values files within its folder. */
  values: string[];
}

export function chartsOf(registry: Registry): Charts {
  return registry.memo(indexCharts);
}

function indexCharts(registry: Registry): Charts {
  return new Charts(deploymentsOf(registry).byFile);
}

class Charts {
  readonly #byFolder = new Map<string, Chart>();
  /** Values files in no chart's folder, such as those of environments. */
  readonly #loose: string[] = [];
  /** By the last key of their path. */
  readonly #values = new Map<string, In<Bundle>[]>();

  constructor(byFile: ReadonlyMap<string, DeploymentFacts>) {
    for (const [file, { format, chart }] of byFile) {
      const templated = format === "kubernetes" ? /^(?:(.*?)\/)?templates\//.exec(file) : null;
      if (chart) Object.assign(this.#at(folderOf(file)), chart);
      else if (templated)
        this.#at(folderAbove(file, byFile) ?? templated[1] ?? "").templates.push(file);
    }
    for (const [file, { format, bundles = [] }] of byFile) {
      if (format !== "helm-values") continue;
      (this.of(file)?.values ?? this.#loose).push(file);
      for (const bundle of bundles)
        append(this.#values, lastKey(pathOf(bundle)), { ...bundle, file });
    }
  }

  /** The innermost chart that holds a file. */
  of(file: string): Chart | undefined {
    return firstOf(foldersUpFrom(folderOf(file)), (folder) => this.#byFolder.get(folder));
  }

  /** The charts that a values file may be given to. */
  chartsFor(values: string): Chart[] {
    const chart = this.of(values);
    return chart ? [chart] : [...this.#byFolder.values()];
  }

  templatesFor(values: string): string[] {
    const [chart, another] = this.chartsFor(values);
    return chart && !another ? chart.templates : [];
  }

  /** The maps and lists that a template means by a path: in its chart's defaults and in overrides. */
  valuesAt(template: string, path: string, isOverride: (file: string) => boolean): In<Bundle>[] {
    const chart = this.of(template);
    const key = lastKey(path);
    const candidates = key === "*" ? [...this.#values.values()].flat() : this.#values.get(key);
    if (!chart || !candidates) return [];
    const parent =
      baseName(folderOf(chart.folder)) === "charts" ? this.of(chart.folder) : undefined;
    return candidates.filter((bundle) => {
      const { file } = bundle;
      const isDefault = baseName(file) === "values.yaml" && !this.#loose.includes(file);
      if (!isDefault && !isOverride(file)) return false;
      if (parent?.values.includes(file)) {
        return matches(path.startsWith("global.") ? path : `${chart.name}.${path}`, pathOf(bundle));
      }
      return (
        (chart.values.includes(file) || this.#loose.includes(file)) && matches(path, pathOf(bundle))
      );
    });
  }

  #at(folder: string): Chart {
    return remember(this.#byFolder, folder, () => ({
      folder,
      name: baseName(folder),
      dependencies: [],
      templates: [],
      values: [],
    }));
  }
}

function folderAbove(
  file: string,
  byFile: ReadonlyMap<string, DeploymentFacts>,
): string | undefined {
  return foldersUpFrom(folderOf(file)).find((folder) => byFile.has(`${folder}/Chart.yaml`));
}

export function pathOf({ name }: Bundle): string {
  return name.slice("values/".length);
}

function lastKey(path: string): string {
  return path.slice(path.lastIndexOf(".") + 1);
}

function matches(pattern: string, path: string): boolean {
  const [wanted, keys] = [pattern.split("."), path.split(".")];
  return (
    wanted.length === keys.length &&
    wanted.every((key, index) => key === "*" || key === keys[index])
  );
}
