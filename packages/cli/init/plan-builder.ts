import fs from "node:fs";
import path from "node:path";
import type { Registry } from "#model/registry";

export interface FileChange {
  file: string;
  /** Undefined for a new file. */
  before: string | undefined;
  after: string;
}

/** What `init` would do. Making it touches nothing. */
export class SetupPlan {
  readonly changes: FileChange[] = [];
  /** What is left for the user to do, each as a paragraph's lines. */
  readonly notes: string[][] = [];

  constructor(readonly registry: Registry) {}

  /** On disk, whether or not livegate reads it. */
  exists(file: string): boolean {
    return fs.existsSync(path.join(this.registry.root, file));
  }

  /** With the changes that are planned so far. */
  text(file: string): string | undefined {
    return this.changes.find((each) => each.file === file)?.after ?? this.registry.text(file);
  }

  write(file: string, after: string): void {
    const planned = this.changes.find((each) => each.file === file);
    if (planned) planned.after = after;
    else if (after !== this.text(file)) this.changes.push({ file, before: this.text(file), after });
  }

  note(heading: string, lines: readonly string[] = []): void {
    const indented = lines.map((line) => line && `  ${line}`);
    this.notes.push([heading, ...(lines.length > 0 ? [""] : []), ...indented]);
  }
}
