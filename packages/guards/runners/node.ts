import { pathToFileURL } from "node:url";
import { PLAN_VARIABLE } from "../child/protocol.js";
import { childModule } from "../supervisor.js";
import { coldSession, installed } from "./shared.js";
import type { Adapter } from "./types.js";

const TAKES_A_VALUE =
  /^(?:-r|-C|--(?:require|import|conditions|env-file(?:-if-exists)?|(?:experimental-)?loader|disable-warning))$/;
const KEPT =
  /^--(?:experimental-(?!test-(?:coverage|isolation))|no-|enable-source-maps|expose[-_]|max-old-space-size=|test-force-exit|unhandled-rejections=)/;
const LOADER = /(?:^| )--(?:experimental-)?loader\b/;

/** The flags of a script that bear on how a file loads, without those that choose or report tests. */
function loadingFlags(args: readonly string[]): string[] {
  return args.filter((word, index) => {
    if (TAKES_A_VALUE.test(args[index - 1] ?? "")) return true;
    return TAKES_A_VALUE.test(word.split("=")[0] ?? "") || KEPT.test(word);
  });
}

export const node: Adapter = ({ folder, env, args }, supervisor) =>
  coldSession(supervisor, ({ testFile, targetFile }, planFile) => {
    const flags = loadingFlags(args);
    const inherited = env.NODE_OPTIONS ?? "";
    const given = `${inherited} ${flags.join(" ")}`;
    const typed = [testFile, targetFile].some((file) => /\.(?:[cm]?ts|[jt]sx)$/.test(file));
    const compiled = /(?:^| )(?:-r|--require|--import)\b|loader|-types\b/.test(given);
    if (typed && !compiled && installed("tsx", testFile)) flags.push("--import", "tsx");

    // Ours must be registered first, and `NODE_OPTIONS` is read before the command line.
    const first = [`--require ${JSON.stringify(childModule("node-preload"))}`];
    if (LOADER.test(given)) {
      const hooks = pathToFileURL(childModule("load-hooks"));
      first.push(`--experimental-loader=${hooks.href}?plan=${encodeURIComponent(planFile)}`);
    }
    const reporters = [pathToFileURL(childModule("node-reporter")).href, "spec"].flatMap((name) => [
      `--test-reporter=${name}`,
      "--test-reporter-destination=stdout",
    ]);
    return {
      args: [...flags, ...reporters, testFile],
      folder,
      env: { ...env, NODE_OPTIONS: [...first, inherited].join(" "), [PLAN_VARIABLE]: planFile },
    };
  });
