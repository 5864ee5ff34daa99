import path from "node:path";
import { isConfigFile } from "#config/defaults";
import { Project } from "#model/registry/project";
import { realPath } from "#sources/find-root";
import { blobsOfCommit, parentsOfNextCommit } from "#sources/history";
import { InputError, messageOf } from "#support/errors";
import { baseName } from "#support/paths";
import {
  ESLINT_SUPPRESSIONS,
  OWN_SUPPRESSIONS,
  readSuppressions,
} from "#suppressions/suppressions";
import type { Client } from "./client.js";
import type { OpenFile } from "./file-view.js";
import { Overlay } from "./overlay.js";
import { ScanProgress } from "./scan-progress.js";
import { type Moment, View } from "./view.js";
import { Watcher } from "./watcher.js";

/** A scan of fewer files is over so soon that a request may as well wait for it. */
const LONG_SCAN_FILES = 300;
const SETTLE_MS = 100;
/** A build that writes without end may keep the server scanning for a tenth of the time. */
const REST_PER_SCAN = 9;
const MAX_REST_MS = 2000;

export interface WorkspaceOptions {
  client: Client;
  cache: boolean;
  /** The disk has been read, or has failed to be. */
  onScanned: () => void;
  /** A configuration came or went, which can move a file to another root. */
  onRootsChanged: () => void;
}

/** One project root: keeps up with its files on disk and in the editor, and hands out views. */
export class Workspace {
  readonly root: string;
  /** Why the last scan failed, if it did. */
  failure: string | undefined;
  readonly #options: WorkspaceOptions;
  readonly #project: Project;
  readonly #overlay: Overlay;
  readonly #watcher: Watcher;
  readonly #open = new Map<string, OpenFile>();
  #accepted: Pick<Moment, "suppressions" | "unreadable"> | undefined;
  #view: View | undefined;
  #scan: Promise<void> | undefined;
  #isStale = false;
  #isLongScan = false;
  /** Requests that wait for a scan whose length is not yet known. */
  readonly #impatient: (() => void)[] = [];
  #isClosed = false;
  #timer: NodeJS.Timeout | undefined;
  #restMs = SETTLE_MS;
  #commits = "";

  /** `base` is the root as the editor spells it. */
  constructor(
    readonly base: string,
    options: WorkspaceOptions,
  ) {
    this.root = realPath(base);
    this.#options = options;
    this.#project = new Project(this.root, { cache: options.cache });
    this.#overlay = new Overlay(this.#project);
    this.#watcher = new Watcher(this.root, (file, isWrite) => {
      if (!isWrite && isConfigFile(baseName(file ?? ""))) options.onRootsChanged();
      if (!isWrite || file === undefined || this.#reads(file)) this.#rescanSoon();
    });
    this.rescan();
  }

  /** Undefined until the first scan is over. */
  get view(): View | undefined {
    if (!this.#accepted) return undefined;
    return (this.#view ??= new View({
      ...this.#accepted,
      ...this.#overlay.update(this.#open),
      base: this.base,
      open: new Map(this.#open),
    }));
  }

  get isScanned(): boolean {
    return this.#accepted !== undefined;
  }

  /** Waits for a scan that is under way, unless it is a long one and `patient` is off. */
  async settled({ patient = false } = {}): Promise<void> {
    if (patient) await this.#scan;
    else if (this.#scan && !this.#isLongScan) {
      await Promise.race([
        this.#scan,
        new Promise<void>((resolve) => this.#impatient.push(resolve)),
      ]);
    }
  }

  setOpen(file: string, content: OpenFile | undefined): void {
    const isNew = !this.#open.has(file);
    if (content) this.#open.set(file, content);
    else this.#open.delete(file);
    this.#view = undefined;
    // It may be in a folder that was empty, and so is not watched.
    if (isNew && this.isScanned && !this.#project.registry.has(file)) this.#rescanSoon();
  }

  rescan(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#isStale = true;
    this.#scan ??= this.#scanUntilFresh().finally(() => {
      this.#scan = undefined;
      this.#impatient.length = 0;
      this.#options.onScanned();
    });
  }

  /** Keeps what was learnt, for the next start and for the command. */
  save(): void {
    if (!this.#scan) this.#project.save();
  }

  close(): void {
    this.#isClosed = true;
    clearTimeout(this.#timer);
    this.#watcher.close();
    this.save();
  }

  #reads(file: string): boolean {
    const isSetting = isConfigFile(file) || [ESLINT_SUPPRESSIONS, OWN_SUPPRESSIONS].includes(file);
    const decides = isSetting || baseName(file) === ".gitignore";
    return decides || !this.isScanned || this.#project.registry.has(file);
  }

  #rescanSoon(): void {
    this.#timer ??= setTimeout(() => {
      this.rescan();
    }, this.#restMs).unref();
  }

  async #scanUntilFresh(): Promise<void> {
    while (this.#isStale && !this.#isClosed) {
      this.#isStale = false;
      const progress = new ScanProgress(this.#options.client, path.basename(this.base));
      try {
        await this.#scanOnce(progress);
        this.failure = undefined;
      } catch (error) {
        this.failure = `${path.basename(this.base)} could not be read: ${messageOf(error)}`;
        this.#options.client.logFailure(error);
      } finally {
        this.#isLongScan = false;
        progress.end();
      }
    }
  }

  async #scanOnce(progress: ScanProgress): Promise<void> {
    const started = performance.now();
    const isFirst = !this.isScanned;
    if (isFirst) progress.report(0, 0);
    const registry = await this.#project.warm((done, total) => {
      this.#isLongScan = total > LONG_SCAN_FILES;
      if (this.#isLongScan) for (const release of this.#impatient.splice(0)) release();
      if (isFirst || this.#isLongScan) progress.report(done, total);
    });
    if (this.#isClosed) return;
    this.#compareWithHead();
    this.#accepted = acceptedFindings(this.root);
    this.#view = undefined;
    if (isFirst) this.#project.save();
    const rest = isFirst ? 0 : (performance.now() - started) * REST_PER_SCAN;
    this.#restMs = Math.min(Math.max(rest, SETTLE_MS), MAX_REST_MS);
    if (this.#watcher.follow(registry.files)) this.#rescanSoon();
  }

  /** What is not yet committed is the change that may leave a key behind. */
  #compareWithHead(): void {
    try {
      const commits = parentsOfNextCommit(this.root);
      if (commits.join() === this.#commits) return;
      const bases = commits.map((commit) => this.#project.at(blobsOfCommit(this.root, commit)));
      for (const base of bases) base.refresh();
      this.#project.compareWith(bases);
      this.#commits = commits.join();
    } catch (error) {
      // A folder outside git has no history.
      if (!(error instanceof InputError)) throw error;
    }
  }
}

function acceptedFindings(root: string): Pick<Moment, "suppressions" | "unreadable"> {
  try {
    return { suppressions: readSuppressions(root), unreadable: new Map() };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const file = error.message.includes(OWN_SUPPRESSIONS) ? OWN_SUPPRESSIONS : ESLINT_SUPPRESSIONS;
    return { suppressions: undefined, unreadable: new Map([[file, error.message]]) };
  }
}
