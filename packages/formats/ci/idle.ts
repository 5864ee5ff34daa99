import { invocationOf } from "#tools/invocations";
import { parseShell } from "../shell/commands.js";
import { launchOf } from "../shell/launch.js";

const SHELL_STATE = /^(?:cd|pushd|popd|export|unset)$/;

/** The functions that a script defines. Their bodies are among its commands already. */
export function functionsIn(script: string): ReadonlySet<string> {
  return new Set(
    script.includes("()") || script.includes("function ")
      ? script.match(/(?<![\w-])[\w-]+(?=\s*\(\)\s*[{(])|(?<=\bfunction\s)[\w-]+/g)
      : [],
  );
}

/**
 * Whether a script that has a shell to itself can neither run a test nor leave a variable behind.
 * Most of a workflow is such scripts, which a warm run is then spared.
 */
export function isIdle(script: string): boolean {
  if (/GITHUB_ENV|[\s./]env\b(?!\.\w+\s*\}\})/.test(script)) return false;
  const functions = functionsIn(script);
  return parseShell(script).commands.every((command) => {
    const { words } = launchOf(command, script);
    const name = words[0]?.value ?? "";
    return SHELL_STATE.test(name) || functions.has(name) || invocationOf(words).kind === "nothing";
  });
}
