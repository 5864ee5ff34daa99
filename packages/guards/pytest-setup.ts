// Where pytest is started for a test file, and by which interpreter.
import fs from "node:fs";
import path from "node:path";
import type { Registry } from "#model/registry";
import { folderOf, foldersUpFrom } from "#support/paths";
import type { Setup } from "#tools/guard-run/types";
import { pytestConfigFor } from "#tools/pytest/settings";
import { homeOf } from "./test-inputs.js";

const IN_ENVIRONMENT = ["bin/python", "Scripts/python.exe", "python.exe"];

export function pytestFolder(registry: Registry, file: string): string {
  const config = pytestConfigFor(registry, folderOf(file));
  return config === undefined ? homeOf(registry, file) : folderOf(config);
}

export function pytestSetup(registry: Registry, file: string, python: string | undefined): Setup {
  const folders = foldersUpFrom(folderOf(file));
  const folder = path.join(registry.root, pytestFolder(registry, file));
  const environments = [
    ...folders.map((each) => path.join(registry.root, each, ".venv")),
    ...[process.env.VIRTUAL_ENV, process.env.CONDA_PREFIX].flatMap((each) => each ?? []),
  ];
  const found = environments
    .flatMap((environment) => IN_ENVIRONMENT.map((name) => path.join(environment, name)))
    .find((place) => fs.existsSync(place));
  return { runner: "pytest", program: python ?? found ?? "python3", folder, env: {}, args: [] };
}
