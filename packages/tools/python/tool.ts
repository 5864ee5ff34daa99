// The interpreter, and the servers and launchers that start a project's modules.
import { plainWord } from "#formats/shell/commands";
import { fieldOf } from "#languages/facts/config-values";
import { baseName, folderOf } from "#support/paths";
import { inFolder } from "../bundlers.js";
import { configAt } from "../config-files.js";
import { withDefaults } from "../environment.js";
import { envFilesOf, type Launch, type ProgramCall, unknownLaunch } from "../launch.js";
import { nearestFile } from "../nearest-file.js";
import { readOptions } from "../options.js";
import { sameFor, type Tool } from "../types.js";
import { moduleLaunch } from "./projects.js";

const VERSIONS = Array.from({ length: 12 }, (_, index) => `python3.${index + 7}`).join(" ");
const UV_VALUED =
  "--with -w --with-requirements --with-editable --python -p --extra --group --only-group --no-group --package --project --directory --env-file --index --resolution --from".split(
    " ",
  );

export const pythonTools: Tool = {
  name: "a Python tool",
  keys: {
    reads: `DJANGO_SETTINGS_MODULE DJANGO_SUPERUSER_* GUNICORN_CMD_ARGS WEB_CONCURRENCY FORWARDED_ALLOW_IPS UVICORN_* GRANIAN_* FLASK_APP
      FLASK_DEBUG FLASK_ENV FLASK_RUN_* CELERY_BROKER_URL CELERY_RESULT_BACKEND C_FORCE_ROOT STREAMLIT_* HATCH_* TOXENV TOX_* PDM_*`,
  },
  programs: {
    ...sameFor(`python python3 py ${VERSIONS}`, readInterpreter),
    ...sameFor("uvicorn gunicorn hypercorn daphne granian waitress-serve", readServer),
    celery: (call) =>
      application(call, readOptions(call.args, ["-A", "--app"]).values("-A", "--app"), ".celery"),
    flask(call) {
      const named = readOptions(call.args, ["-A", "--app"]).values("-A", "--app");
      const environment = withDefaults(
        call.environment,
        envFilesOf(call, [".flaskenv", ".env"], true),
        true,
      );
      const given = call
        .environment("FLASK_APP")
        .flatMap((each) => (each.state === "set" ? (each.value ?? "*") : []));
      return application(call, [...named, ...given, "wsgi", "app"]).map((launch) => ({
        ...launch,
        environment,
      }));
    },
    ...sameFor("fastapi streamlit", (call) =>
      application(
        call,
        call.args.map(({ value }) => value).filter((word) => word.endsWith(".py")),
      ),
    ),
    "django-admin": (call) =>
      call.args[0]?.value === "test" ? otherPythonTests(call) : [runsNoTest(call)],
    ...sameFor("nox unittest nose2 trial", otherPythonTests),
    coverage: (call) =>
      call.args[0]?.value === "run" ? readInterpreter({ ...call, args: call.args.slice(1) }) : [],
    uv: readUv,
    uvx: ({ args }) => [{ kind: "command", words: readOptions(args, UV_VALUED, 1).rest }],
    ...sameFor("poetry pipenv pdm rye", readManager),
    alembic: (call) => [runsNoTest(call)],
  },
};

function runsNoTest(call: ProgramCall): Launch {
  return { ...unknownLaunch(call), mayTest: undefined };
}

/** A runner whose choice of files is not worked out. */
export function otherPythonTests(call: ProgramCall): Launch[] {
  return [
    { ...unknownLaunch(call), mayTest: "likely", isPython: true },
    { kind: "check", name: call.program },
  ];
}

function readInterpreter(call: ProgramCall): Launch[] {
  const options = readOptions(
    call.args,
    ["-W", "-X", "--source", "--rcfile", "--omit", "--include", "--data-file"],
    1,
  );
  const [first, ...args] = options.rest;
  if (!first || options.has("-c") || first.value === "-")
    return options.has("-V", "--version") ? [] : [runsNoTest(call)];
  if (options.has("-m"))
    return [
      moduleLaunch(call, `${first.value}.__main__`, args) ??
        moduleLaunch(call, first.value, args) ?? { kind: "command", words: options.rest },
    ];
  const isTest = /^(?:manage|setup)\.py$/.test(baseName(first.value)) && args[0]?.value === "test";
  return isTest
    ? otherPythonTests({ ...call, program: `${baseName(first.value)} test` })
    : [{ kind: "file", path: first.value, args }];
}

function readServer(given: ProgramCall): Launch[] {
  const options = readOptions(given.args, ["--chdir", "--app-dir", "--env-file", "-c", "--config"]);
  const call = inFolder(given, options.values("--chdir", "--app-dir").at(-1));
  const names = given.args
    .map(({ value }) => value)
    .filter((word) => /^[a-zA-Z_][\w.]*(?::[a-zA-Z_][\w.()]*|\.[aw]sgi)$/.test(word));
  const environment = withDefaults(
    call.environment,
    envFilesOf(given, options.values("--env-file")),
  );
  // Gunicorn runs its own configuration first.
  const configs =
    given.program === "gunicorn" ? [...options.values("-c", "--config"), "gunicorn.conf.py"] : [];
  const config = configs.find((path) => given.repository.has(given.resolve(path) ?? ""));
  return [
    ...(config === undefined ? [] : [{ kind: "file", path: config, args: [] } as const]),
    ...application(call, names).map((launch) => ({ ...launch, environment })),
  ];
}

/** The first of these modules that the project has. */
function application(call: ProgramCall, names: readonly string[], suffix = ""): Launch[] {
  const modules = names.flatMap((name) => [name + suffix, name, name.replace(/\.\w+$/, "")]);
  return [modules.map((name) => moduleLaunch(call, name)).find(Boolean) ?? runsNoTest(call)];
}

function readUv(call: ProgramCall): Launch[] {
  const [verb] = readOptions(call.args, UV_VALUED, 1).rest;
  if (verb?.value !== "run" && verb?.value !== "tool") return [];
  const options = readOptions(call.args, UV_VALUED, verb.value === "run" ? 2 : 3);
  const words = options.rest.slice(verb.value === "run" ? 1 : 2);
  const inner = inFolder(call, options.values("--directory").at(-1));
  const environment = withDefaults(
    call.environment,
    envFilesOf(inner, options.values("--env-file")),
  );
  const isModule = options.has("-m", "--module");
  const launches: Launch[] =
    isModule || words[0]?.value.endsWith(".py")
      ? readInterpreter({ ...inner, args: isModule ? [plainWord("-m"), ...words] : words })
      : [{ kind: "command", words }];
  return launches.map((launch) => ({ ...launch, cwd: inner.cwd, environment }));
}

function readManager(call: ProgramCall): Launch[] {
  const { repository, program } = call;
  const options = readOptions(call.args, ["-C", "--directory", "-P", "--project"], 2);
  const [verb, name, ...args] = options.rest;
  if (verb?.value !== "run" || !name) return [];
  const { cwd } = inFolder(call, options.values("-C", "--directory").at(-1));
  const manifest = nearestFile(repository, cwd ?? "", "pyproject.toml");
  const script =
    manifest && fieldOf(configAt(repository, manifest), "tool", program, "scripts", name.value);
  const text =
    script && program !== "poetry"
      ? [script, fieldOf(script, "cmd"), fieldOf(script, "shell")].find(
          ({ kind }) => kind === "text",
        )
      : undefined;
  if (manifest && text?.kind === "text" && text.place) {
    const line = {
      ...text.place,
      text: [text.text.replace(/\{args:?([^}]*)\}/g, "$1"), ...args.map(({ value }) => value)].join(
        " ",
      ),
      mode: call.mode,
    };
    return [
      {
        kind: "task",
        name: `script ${name.value}`,
        place: text.place,
        cwd: folderOf(manifest),
        lines: [line],
      },
    ];
  }
  const environment =
    program === "pipenv"
      ? withDefaults(call.environment, envFilesOf(call, [".env"], true))
      : undefined;
  const launches: Launch[] = name.value.endsWith(".py")
    ? readInterpreter({ ...call, args: [name, ...args] })
    : [{ kind: "command", words: [name, ...args] }];
  return launches.map((launch) => ({ ...launch, cwd, environment }));
}
