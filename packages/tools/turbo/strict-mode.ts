// The keys that reach a task in strict mode.
import { nameMatcher } from "#support/globs";
import { type Environment, isGiven, type Supply } from "../environment.js";
import { dependenciesOf, type Package } from "../npm/packages.js";
import type { TaskSettings, TurboFile } from "./config.js";

const matcherOf = (names: string): ((key: string) => boolean) => nameMatcher(names.split(/\s+/));

const isAlwaysPassed =
  matcherOf(`CI HOME USER TZ LANG SHELL PWD PATH TMP TEMP TERM TERM_PROGRAM COLORTERM
  DISPLAY XAUTHORITY DBUS_SESSION_BUS_ADDRESS XDG_* NODE_OPTIONS COREPACK_* PNPM_HOME LD_* DYLD_* LIBPATH
  NIX_* ELECTRON_RUN_AS_NODE GITHUB_* RUNNER_* VERCEL VERCEL_* NOW_BUILDER NEXT_* DOCKER_* BUILDKIT_*
  COMPOSE_* VSCODE_* JB_* TURBO_*`);
const NITRO =
  "NITRO_* SERVER_* AWS_APP_ID CLEAVR CF_PAGES FIREBASE_APP_HOSTING NETLIFY STORMKIT ZEABUR RENDER";
/** The dependencies that show a framework, and its keys. Only the first that a package has counts. */
const FRAMEWORKS = [
  ["astro", "PUBLIC_*"],
  ["blitz", "NEXT_PUBLIC_*"],
  ["react-scripts react-dev-utils", "REACT_APP_*"],
  ["expo", "EXPO_PUBLIC_*"],
  ["gatsby", "GATSBY_*"],
  ["next", "NEXT_PUBLIC_*"],
  ["nitropack nitropack-nightly nitro nitro-nightly", NITRO],
  ["nuxt nuxt-edge nuxt3 nuxt3-edge", `NUXT_* LAUNCH_EDITOR ${NITRO}`],
  ["@redwoodjs/core", "REDWOOD_ENV_*"],
  ["@remix-run/dev @remix-run/react @remix-run/serve", "REMIX_*"],
  ["@sanity/cli", "SANITY_STUDIO_*"],
  ["solid-start", "VITE_*"],
  ["@sveltejs/kit", "VITE_* PUBLIC_*"],
  ["vite", "VITE_*"],
  ["@vue/cli-service", "VUE_APP_* LAUNCH_EDITOR"],
] as const;

/** The keys that Turborepo adds to a package's `env` by itself. */
export function inferredKeys(owner: Package): string[] {
  const dependencies = dependenciesOf({
    ...owner,
    manifest: { ...owner.manifest, peerDependencies: {} },
  });
  const framework = FRAMEWORKS.find(([names]) =>
    names.split(" ").some((name) => dependencies.includes(name)),
  );
  return framework?.[1].split(" ") ?? [];
}

export function inStrictMode(
  base: Environment,
  root: TurboFile,
  task: TaskSettings,
  inferred: () => string[],
): Environment {
  return (key) => {
    const supplies = base(key);
    if (supplies.every(({ state }) => state === "unset")) return supplies;
    const isPassed =
      lists(root.env, key) ||
      lists([...inferred(), ...task.env], key) ||
      lists(
        [...(isAlwaysPassed(key) ? [key] : []), ...root.passThroughEnv, ...task.passThroughEnv],
        key,
      );
    if (isPassed) return supplies;
    const given = supplies.find(isGiven);
    const removed: Supply = given
      ? { state: "removed", place: task.place, by: "Turborepo's strict mode", given }
      : { state: "unset" };
    return [removed];
  };
}

function lists(patterns: readonly string[], key: string): boolean {
  const refused = patterns.filter((each) => each.startsWith("!")).map((each) => each.slice(1));
  return nameMatcher(patterns)(key) && !nameMatcher(refused)(key);
}
