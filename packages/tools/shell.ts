// Shells, and the programs round them that only wrap a command or run none of a project's code.
import { modeOfInterpreter } from "#formats/shell/modes";
import { otherCheck } from "./checkers.js";
import { type Launch, type ProgramCall, speaksOfTests, unknownLaunch } from "./launch.js";
import { readOptions } from "./options.js";
import { sameFor, type Tool } from "./types.js";

const UTILITIES = `: [ [[ apk apt apt-get awk base64 basename break brew cat chmod chown continue corepack cp
  curl cut date df diff dirname du echo exit false find git grep gzip head jq kill ln local ls mkdir
  mktemp mv nvm openssl pip pip3 printenv printf pwd read readonly return rimraf rm rsync sed seq set
  shift sleep sort sysctl tail tar tee test touch tr trap true type uname uniq unzip wait wait-on wc
  wget which yq zip changeset husky shopt`;
/** These may run a project's code, but never its JavaScript tests. */
const BUILDERS = `aws az codecov esbuild gcloud gh helm kubectl prisma psql systemctl terraform
  bundle cargo composer dotnet flutter go gradle mvn php rake ruff swift`;

export const shell: Tool = {
  name: "the shell",
  programs: {
    ...sameFor("sh bash zsh ash dash", readShell),
    eval: (call) =>
      call.args.length === 1 && call.args[0]?.fixed
        ? [{ kind: "shell", script: call.args[0], mode: call.mode }]
        : [
            {
              ...unknownLaunch(call),
              mayTest: speaksOfTests(call.args[0]?.value ?? "") ? "likely" : "possibly",
            },
          ],
    ...sameFor(UTILITIES, () => []),
    ...sameFor(BUILDERS, (call) => [
      { ...unknownLaunch(call), mayTest: undefined },
      ...otherCheck(call),
    ]),
    ...sameFor("tini dumb-init", wrapper([])),
    ...sameFor(
      "c8 nyc",
      wrapper(["-r", "--reporter", "-o", "-x", "--exclude", "-n", "--include", "--require"]),
    ),
    "xvfb-run": wrapper(["-s", "--server-args", "-n"]),
    ...sameFor("timeout gosu su-exec", wrapper(["-s", "-k"], 1)),
  },
};

/** A program that runs what follows its options and its own operands. */
function wrapper(valued: readonly string[], operands = 0): (call: ProgramCall) => Launch[] {
  return ({ args }) => [
    { kind: "command", words: readOptions(args, valued, 1).rest.slice(operands) },
  ];
}

function readShell({ program, args }: ProgramCall): Launch[] {
  const { rest } = readOptions(args, ["-o", "-O", "-eo", "-euo", "-exo", "-euxo"], 1);
  const [first] = rest;
  if (!first) return [];
  const flags = args.slice(0, args.indexOf(first)).map(({ value }) => value);
  const isInline = flags.some((flag) => /^-[a-z]*c[a-z]*$/.test(flag));
  const mode = modeOfInterpreter([program, ...flags].join(" "));
  return [
    isInline
      ? { kind: "shell", script: first, mode }
      : { kind: "file", path: first.value, args: rest.slice(1), mode },
  ];
}
