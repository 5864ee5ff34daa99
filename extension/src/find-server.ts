import fs from "node:fs";
import path from "node:path";

const PACKAGE = "eslint-plugin-livegate";

export interface Server {
  /** The script of the `livegate` command. */
  bin: string;
  version: string;
  origin: "bundled" | "from the project";
}

/**
 * The servers to try, in order. The project's own gives the findings that its CI will, but it is
 * the project's code, so an untrusted workspace never gets it.
 */
export function findServers(
  extension: string,
  folders: readonly string[],
  isTrusted: boolean,
): Server[] {
  const own = isTrusted
    ? folders.map(installedFor).find((server) => server !== undefined)
    : undefined;
  return [own, serverIn(path.join(extension, "server"), "bundled")].filter(
    (server) => server !== undefined,
  );
}

/** Node's own look-up remembers its answers, and would miss an install made since. */
function installedFor(folder: string): Server | undefined {
  const found = serverIn(path.join(folder, "node_modules", PACKAGE), "from the project");
  return (
    found ?? (folder === path.dirname(folder) ? undefined : installedFor(path.dirname(folder)))
  );
}

function serverIn(folder: string, origin: Server["origin"]): Server | undefined {
  try {
    const manifest = fs.readFileSync(path.join(folder, "package.json"), "utf8");
    const { version, bin } = JSON.parse(manifest) as { version: string; bin: { livegate: string } };
    return { bin: fs.realpathSync(path.join(folder, bin.livegate)), version, origin };
  } catch {
    return undefined;
  }
}
