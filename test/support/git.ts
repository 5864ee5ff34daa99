import { execFileSync } from "node:child_process";
import { createProject, type Files } from "./project.js";

export function git(cwd: string, ...args: string[]) {
  const identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"];
  return execFileSync("git", [...identity, ...args], {
    cwd,
    encoding: "utf8",
    stdio: "pipe",
  }).trim();
}

/** A project whose files are the first commit of `main`. */
export function committedProject(files: Files | string, options = {}) {
  const project = createProject(files, options);
  const inProject = (...args: string[]) => git(project.root, ...args);
  const commit = (more: Files | string = {}) => {
    project.write(more);
    inProject("add", "--all", "--", ".", ":!node_modules");
    inProject("commit", "--quiet", "--allow-empty", "--message", "change");
  };
  inProject("init", "--quiet", "--initial-branch=main");
  commit();
  return { ...project, git: inProject, commit };
}
