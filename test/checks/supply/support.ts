import { findUnsuppliedKeys } from "#checks/supply/unsupplied";
import { splitFiles } from "../../support/project.js";
import { findingsOf } from "../../support/registry.js";

/** Each finding as `file:line kind KEYS`. Later fixtures replace the files of earlier ones. */
export function unsupplied(...fixtures: (string | Record<string, string>)[]) {
  const files = fixtures.map((each) => (typeof each === "string" ? splitFiles(each) : each));
  return findingsOf(findUnsuppliedKeys, Object.assign({}, ...files)).map(
    ({ file, line, messageId, keys }) => `${file}:${line} ${messageId} ${keys.join(" ")}`,
  );
}

export const SERVICE = {
  Dockerfile: 'FROM node:22\nWORKDIR /app\nCOPY . .\nCMD ["node", "src/main.ts"]\n',
  "compose.yaml": "services:\n  api:\n    build: .\n",
};
