import { calleeName, stringOf } from "#languages/javascript/syntax";
import { nameMatcher } from "#support/globs";
import type { Repository } from "../repository.js";
import { configScript, installedFor, propertiesNamed } from "../setup.js";
import type { Tool } from "../types.js";

const SERVER_SETTINGS =
  `HOST PORT SOCKET_PATH ORIGIN PROTOCOL_HEADER HOST_HEADER PORT_HEADER ADDRESS_HEADER XFF_DEPTH
  BODY_SIZE_LIMIT SHUTDOWN_TIMEOUT IDLE_TIMEOUT KEEP_ALIVE_TIMEOUT HEADERS_TIMEOUT`.split(/\s+/);

export const svelteKit: Tool = {
  name: "SvelteKit",
  keys: { inlines: "PUBLIC_" },
  readsKey(repository, folder, key) {
    const setting = SERVER_SETTINGS.filter((name) => key.endsWith(name));
    if (setting.length === 0 || !installedFor(repository, folder).has("@sveltejs/adapter-node"))
      return false;
    const prefix = adapterPrefix(repository, folder);
    return nameMatcher(setting.map((name) => prefix + name))(key);
  },
};

/** The adapter's `envPrefix`, or `*` if it is computed. Vite has an option of the same name. */
function adapterPrefix(repository: Repository, folder: string): string {
  const option = ["svelte.config", "vite.config"]
    .flatMap((name) => propertiesNamed(configScript(repository, folder, name), "envPrefix"))
    .find(
      ({ parent }) =>
        parent?.parent?.type === "CallExpression" && calleeName(parent.parent) !== "defineConfig",
    );
  return option ? (stringOf(option.value) ?? "*") : "";
}
