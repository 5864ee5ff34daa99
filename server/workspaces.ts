import fs from "node:fs";
import path from "node:path";
import { URI } from "vscode-uri";
import { isConfigFile } from "#config/defaults";
import { findRoot, realPath } from "#sources/find-root";
import { remember } from "#support/collections";
import { projectPath } from "#support/paths";
import type { OpenFile } from "./file-view.js";
import { Workspace, type WorkspaceOptions } from "./workspace.js";

interface Document {
  content: OpenFile;
  spelled: string;
  real: string;
  /** The root of its project, as the editor spells it. */
  base: string | undefined;
}

export interface Home {
  workspace: Workspace;
  file: string;
}

/** Decides which project each file belongs to, as the command would if it were run beside it. */
export class Workspaces {
  readonly #fixedRoot: string | undefined;
  readonly #options: WorkspaceOptions;
  readonly #folders = new Set<string>();
  readonly #documents = new Map<string, Document>();
  readonly #byRoot = new Map<string, Workspace>();

  constructor(fixedRoot: string | undefined, options: Omit<WorkspaceOptions, "onRootsChanged">) {
    this.#fixedRoot = fixedRoot === undefined ? undefined : path.resolve(fixedRoot);
    this.#options = {
      ...options,
      onRootsChanged: () => {
        this.#findRoots();
      },
    };
  }

  get all(): Workspace[] {
    return [...this.#byRoot.values()];
  }

  get openUris(): string[] {
    return [...this.#documents.keys()];
  }

  versionOf(uri: string): number | undefined {
    return this.#documents.get(uri)?.content.version;
  }

  changeFolders(added: readonly string[], removed: readonly string[]): void {
    for (const folder of removed.flatMap(pathsOf)) this.#folders.delete(folder);
    for (const folder of added.flatMap(pathsOf)) this.#folders.add(folder);
    this.#findRoots();
  }

  setOpen(content: OpenFile): void {
    const known = this.#documents.get(content.uri);
    const [spelled] = pathsOf(content.uri);
    if (spelled === undefined) return;
    const document = known ?? {
      ...{ content, spelled, real: realPath(spelled) },
      base: this.#baseOf(path.dirname(spelled)),
    };
    document.content = content;
    this.#documents.set(content.uri, document);
    for (const workspace of this.#byRoot.values()) give(workspace, document.real, content);
    if (!known) this.#openAndClose();
  }

  setClosed(uri: string): void {
    const document = this.#documents.get(uri);
    if (!document) return;
    this.#documents.delete(uri);
    for (const workspace of this.#byRoot.values()) give(workspace, document.real, undefined);
    this.#openAndClose();
  }

  changedOnDisk(uris: readonly string[]): void {
    const paths = uris.flatMap(pathsOf).map(realPath);
    if (paths.some((changed) => isConfigFile(path.basename(changed)))) this.#findRoots();
    for (const workspace of this.#byRoot.values()) {
      if (paths.some((changed) => holds(workspace.root, changed))) workspace.rescan();
    }
  }

  /** Of a file that is open or not. */
  homeOf(uri: string): Home | undefined {
    const real = this.#documents.get(uri)?.real ?? pathsOf(uri).map(realPath)[0];
    const workspace = real === undefined ? undefined : this.ownerOf(real);
    const file = workspace && projectPath(workspace.root, real ?? "");
    return workspace && file !== undefined ? { workspace, file } : undefined;
  }

  /** Where projects nest, the innermost speaks for a file. */
  ownerOf(real: string): Workspace | undefined {
    return this.all
      .filter(({ root }) => holds(root, real))
      .sort((a, b) => b.root.length - a.root.length)[0];
  }

  #baseOf(folder: string): string | undefined {
    const holders = [...this.#folders].filter((candidate) => holds(candidate, folder));
    return this.#fixedRoot ?? findRoot(folder) ?? holders.sort().at(-1);
  }

  #findRoots(): void {
    for (const document of this.#documents.values()) {
      document.base = this.#baseOf(path.dirname(document.spelled));
    }
    this.#openAndClose();
  }

  #openAndClose(): void {
    const bases = new Set([
      this.#fixedRoot,
      ...[...this.#folders].filter(isOneProject).map((folder) => this.#baseOf(folder)),
      ...[...this.#documents.values()].map(({ base }) => base),
    ]);
    const wanted = new Set<Workspace>();
    for (const base of bases) {
      if (base === undefined) continue;
      wanted.add(remember(this.#byRoot, realPath(base), () => this.#create(base)));
    }
    for (const workspace of this.all.filter((candidate) => !wanted.has(candidate))) {
      workspace.close();
      this.#byRoot.delete(workspace.root);
    }
  }

  #create(base: string): Workspace {
    const workspace = new Workspace(base, this.#options);
    for (const { real, content } of this.#documents.values()) give(workspace, real, content);
    return workspace;
  }
}

function give(workspace: Workspace, real: string, content: OpenFile | undefined): void {
  const file = projectPath(workspace.root, real);
  if (file !== undefined) workspace.setOpen(file, content);
}

function holds(folder: string, inner: string): boolean {
  return projectPath(folder, inner) !== undefined;
}

/** None, for what is not on disk: an untitled buffer, the old side of a diff. */
function pathsOf(uri: string): string[] {
  return uri.startsWith("file:") ? [path.resolve(URI.parse(uri).fsPath)] : [];
}

/** A folder of repositories is not read as a whole; each is, once one of its files is opened. */
function isOneProject(folder: string): boolean {
  try {
    return (
      findRoot(folder) !== undefined ||
      !fs.readdirSync(folder).some((name) => fs.existsSync(path.join(folder, name, ".git")))
    );
  } catch {
    return false;
  }
}
