import { spawnSync } from "node:child_process";
import path from "node:path";

/** The first interpreter on PATH that has these modules. */
export function pythonWith(...modules: string[]) {
  return (process.env.PATH ?? "")
    .split(path.delimiter)
    .map((folder) => path.join(folder, "python3"))
    .find((file) => spawnSync(file, ["-c", `import ${modules.join(", ")}`]).status === 0);
}

/** Vitest's global set-up. What it returns runs last, so that the note is seen. */
export default () => () => {
  if (!pythonWith("pytest"))
    console.warn("Left out: the tests in test/pytest, as no python3 on PATH has pytest.");
};
