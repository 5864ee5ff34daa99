/** One thing in the copy. `path` is absolute: the place that it stands for in the user's tree. */
export type Item = { path: string } & (
  | { kind: "folder" }
  | { kind: "file"; from: string; size: number; modified: Date }
  | { kind: "text"; text: string }
  /** `shared` if it leads to the original of `to`, and not to its copy. */
  | { kind: "link"; to: string; shared: boolean }
);
