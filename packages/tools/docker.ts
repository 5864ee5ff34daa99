import { plainWord } from "#formats/shell/commands";
import { containerRunOf } from "#formats/shell/docker";
import { CLOSED, type Setting, withOverrides, withSettings } from "./environment.js";
import { envFilesOf, type Launch, type ProgramCall, speaksOfTests } from "./launch.js";
import { patternOf, readOptions } from "./options.js";
import { sameFor, type Tool } from "./types.js";

export const docker: Tool = {
  name: "Docker",
  keys: {
    reads: `DOCKER_HOST DOCKER_CONFIG DOCKER_CONTEXT DOCKER_BUILDKIT DOCKER_CERT_PATH DOCKER_TLS_* DOCKER_API_VERSION
      DOCKER_DRIVER DOCKER_DEFAULT_PLATFORM DOCKER_CLI_* DOCKER_BUILD_* BUILDKIT_* BUILDX_* COMPOSE_* TARGETARCH TARGETOS
      TARGETPLATFORM BUILDPLATFORM`,
  },
  programs: sameFor("docker docker-compose podman podman-compose", readDocker),
};

function readDocker(call: ProgramCall): Launch[] {
  const { args, place } = call;
  const run = containerRunOf([plainWord(call.program), ...args]);
  const files = readOptions(args, ["-f", "--file"])
    .values("-f", "--file")
    .flatMap((file) => call.resolve(file) ?? []);
  const values = args.map(({ value }) => value);
  const isDetached = values.some((value) => /^(?:-d|--detach|--wait)$/.test(value));
  // With no command of its own, it runs whatever its files say.
  const named = values.some(speaksOfTests) ? "opaque" : "possibly";
  const givesResult = values.some((value) => /^--(?:exit-code|abort-on)/.test(value));
  const mayTest =
    givesResult || (!isDetached && speaksOfTests(run?.target ?? run?.image ?? ""))
      ? "likely"
      : named;
  if (!run) {
    const starts = !isDetached && values.some((value) => /^(?:up|build)$/.test(value));
    return starts && mayTest !== "possibly"
      ? [{ kind: "container", files, words: [], mayTest }]
      : [];
  }
  if (run.command.length === 0 && isDetached) return [];
  const settings = run.env.flatMap(({ key, word }): Setting[] => {
    const value = new RegExp(`${key}=([^]*)`).exec(word.value)?.[1];
    // A name alone takes its value from the host.
    if (value === undefined)
      return call
        .environment(key)
        .slice(0, 1)
        .map((supply) => ({ key, supply }));
    return [{ key, supply: { state: "set", place, value: word.fixed ? value : undefined } }];
  });
  const environment = withOverrides(envFilesOf(call, run.envFiles), withSettings(CLOSED, settings));
  const isCompose = [call.program, values[0] ?? ""].some((value) => value.endsWith("compose"));
  return [
    {
      kind: "container",
      files,
      service: isCompose ? run.target : undefined,
      image: run.image && patternOf({ value: run.image, fixed: false }),
      words: run.command,
      mayTest,
      environment,
    },
  ];
}
