import { findDriftedKeys } from "#checks/drift/drifted";
import { findingsOf } from "../../support/registry.js";

export const reads = (...keys) => keys.map((key) => `use(process.env.${key});`).join("\n");
export const example = (...keys) => keys.map((key) => `${key}=`).join("\n");
export const driftIn = (files) =>
  findingsOf(findDriftedKeys, files).map(({ file, text, twin }) => `${file} ${text} > ${twin}`);
