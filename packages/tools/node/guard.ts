import { pathToFileURL } from "node:url";
import { loadHooksUrl, PLAN_VARIABLE } from "../guard-run/protocol.js";
import { childModule, coldSession, installed } from "../guard-run/session.js";
import type { GuardAdapter, Launcher, RunnerSession, Setup } from "../guard-run/types.js";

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

export const nodeGuards: GuardAdapter = {
  open,
  isolation: "process",
  timeoutMessage: /test timed out after/,
  workerVariables: ["NODE_TEST_CONTEXT"],
};

function open({ folder, env, args }: Setup, launcher: Launcher): RunnerSession {
  return coldSession(launcher, ({ testFiles: [testFile = ""], sources }, planFile) => {
    const flags = loadingFlags(args);
    const inherited = env.NODE_OPTIONS ?? "";
    const given = `${inherited} ${flags.join(" ")}`;
    const typed = [testFile, ...Object.keys(sources)].some((file) =>
      /\.(?:[cm]?ts|[jt]sx)$/.test(file),
    );
    const compiled = /(?:^| )(?:-r|--require|--import)\b|loader|-types\b/.test(given);
    if (typed && !compiled && installed("tsx", testFile)) flags.push("--import", "tsx");

    // Ours must be registered first, and `NODE_OPTIONS` is read before the command line.
    const first = [`--require ${JSON.stringify(childModule("tools/node/guard-preload", "cjs"))}`];
    if (LOADER.test(given)) {
      const protocol = pathToFileURL(childModule("tools/guard-run/protocol"));
      first.push(`--experimental-loader=${loadHooksUrl(protocol, planFile).href}`);
    }
    const reporters = [
      pathToFileURL(childModule("tools/node/guard-reporter")).href,
      "spec",
    ].flatMap((name) => [`--test-reporter=${name}`, "--test-reporter-destination=stdout"]);
    return {
      args: [...flags, ...reporters, testFile],
      folder,
      env: { ...env, NODE_OPTIONS: [...first, inherited].join(" "), [PLAN_VARIABLE]: planFile },
    };
  });
}
