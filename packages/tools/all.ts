import type { Runner } from "#languages/facts/names";
import { firstOf } from "#support/collections";
import { bun } from "./bun.js";
import { bundlers } from "./bundlers.js";
import { checkers } from "./checkers.js";
import { cypress } from "./cypress.js";
import { deno } from "./deno.js";
import { docker } from "./docker.js";
import { envLoaders } from "./env-loaders.js";
import { authJs } from "./frameworks/auth-js.js";
import { createReactApp } from "./frameworks/create-react-app.js";
import { nest } from "./frameworks/nest.js";
import { next } from "./frameworks/next.js";
import { nuxt } from "./frameworks/nuxt.js";
import { svelteKit } from "./frameworks/sveltekit.js";
import { vite } from "./frameworks/vite.js";
import { githubActions } from "./github-actions.js";
import { gitlabCi } from "./gitlab-ci.js";
import { jest } from "./jest/tool.js";
import { type Launch, type ProgramCall, unknownLaunch, wrappedLaunch } from "./launch.js";
import { make } from "./make.js";
import { mocha } from "./mocha/tool.js";
import { node } from "./node/tool.js";
import { npm } from "./npm/tool.js";
import { nx } from "./nx/tool.js";
import { PLATFORMS } from "./platforms.js";
import { playwright } from "./playwright/tool.js";
import { pnpm } from "./pnpm.js";
import { pytest } from "./pytest/tool.js";
import { hatch } from "./python/hatch.js";
import { consoleScriptLaunch } from "./python/projects.js";
import { pythonTools } from "./python/tool.js";
import { tox } from "./python/tox.js";
import { shell } from "./shell.js";
import { taskRunners } from "./task-runners.js";
import { turbo } from "./turbo/tool.js";
import type { TestRunner, Tool } from "./types.js";
import { vitest } from "./vitest/tool.js";
import { yarn } from "./yarn.js";

/** Where two know a key, the first is named. */
export const TOOLS: readonly Tool[] = [
  ...[vitest, jest, mocha, playwright, cypress, node, bun, deno, pytest],
  ...[npm, pnpm, yarn, turbo, nx, make, taskRunners, pythonTools, hatch, tox],
  ...[shell, checkers, envLoaders, docker, githubActions, gitlabCi],
  ...[authJs, createReactApp, nest, next, nuxt, svelteKit, vite, bundlers],
  ...PLATFORMS,
];

export const TEST_RUNNERS: readonly TestRunner[] = TOOLS.flatMap(({ tests }) => tests ?? []);

const PROGRAMS = new Map(TOOLS.flatMap(({ programs = {} }) => Object.entries(programs)));

export function launchesOf(call: ProgramCall): Launch[] {
  return (
    PROGRAMS.get(call.program)?.(call) ?? [
      consoleScriptLaunch(call) ?? wrappedLaunch(call) ?? unknownLaunch(call),
    ]
  );
}

/** What a file that is not committed runs, if some tool's build is known to make it. */
export function launchOfOutput(call: ProgramCall, origins: readonly string[]): Launch | undefined {
  return firstOf(TOOLS, (tool) => tool.output?.(call, origins));
}

export function testRunner(name: Runner | undefined): TestRunner | undefined {
  return TEST_RUNNERS.find(({ runner }) => runner === name);
}
