// Owns every process and temporary file of one command.
import { type ChildProcess, spawn, type StdioOptions } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { messageOf } from "#support/errors";
import { isRunnerVariable } from "#tools/guard-run/adapters";
import { type JournalEntry, readJournal } from "#tools/guard-run/protocol";
import { childModule, within } from "#tools/guard-run/session";
import type { Exit, Launcher, RunnerCommand, Supervised } from "#tools/guard-run/types";
import { killLeftovers, killTree } from "./kill.js";

const LOG_CHARACTERS = 16_000;
/** How long output may trail a process's end, when something that it started holds its pipes. */
const TRAILING_OUTPUT_MS = 1000;

/** Loaders that keep compiled code where an ordinary run would read it, or that check types. */
const LOADER_SETTINGS = {
  TSX_DISABLE_CACHE: "1",
  BABEL_DISABLE_CACHE: "1",
  JITI_FS_CACHE: "false",
  NODE_DISABLE_COMPILE_CACHE: "1",
  TS_NODE_TRANSPILE_ONLY: "true",
};

/** What would make a run write files, and what a git hook round this command has set. */
const NOT_PASSED_ON =
  /^(?:NODE_V8_COVERAGE|NODE_COMPILE_CACHE|UPDATE_SNAPSHOT|GIT_(?:DIR|WORK_TREE|INDEX_FILE|COMMON_DIR))$/;

export class Supervisor implements Launcher {
  readonly scratch = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "livegate-guards-")));
  readonly #reaper = spawn(process.execPath, [childModule("guards/reaper"), this.scratch], {
    cwd: os.tmpdir(),
    env: { ...process.env, NODE_OPTIONS: undefined },
    stdio: ["pipe", "ignore", "ignore"],
    detached: true,
    windowsHide: true,
  });
  readonly #reaped = exitOf(this.#reaper);
  #journals = 0;

  constructor() {
    // Each group is also killed from here, so a reaper that is gone loses little.
    this.#reaper.stdin.on("error", () => undefined);
  }

  folder(): string {
    return fs.mkdtempSync(path.join(this.scratch, "run-"));
  }

  journal(): string {
    return path.join(this.scratch, `${++this.#journals}.journal`);
  }

  settle(journal: string): JournalEntry[] {
    const entries = readJournal(journal);
    killLeftovers(entries);
    fs.rmSync(journal, { force: true });
    return entries;
  }

  start({ program = process.execPath, args, folder, env, ipc }: RunnerCommand): Supervised {
    const passedOn = Object.entries(env).filter(
      ([name]) => !NOT_PASSED_ON.test(name) && !isRunnerVariable(name),
    );
    const stdio: StdioOptions = ["ignore", "pipe", "pipe", ...(ipc ? ["ipc" as const] : [])];
    const child = spawn(program, args, {
      cwd: folder,
      env: { ...Object.fromEntries(passedOn), ...LOADER_SETTINGS },
      stdio,
      detached: process.platform !== "win32",
      windowsHide: true,
    });
    const { pid } = child;
    if (pid !== undefined) this.#reaper.stdin.write(`+${pid}\n`);

    let log = "";
    for (const stream of [child.stdout, child.stderr]) {
      stream?.setEncoding("utf8").on("data", (text: string) => {
        log = (log + text).slice(-LOG_CHARACTERS);
      });
    }
    const closed = new Promise((resolve) => child.once("close", resolve));
    let running = pid !== undefined;
    const killGroup = (): void => {
      if (running && pid !== undefined) killTree(pid);
    };
    const exited = exitOf(child).then(async (exit) => {
      killGroup();
      running = false;
      if (pid !== undefined) this.#reaper.stdin.write(`-${pid}\n`);
      await within(TRAILING_OUTPUT_MS, closed);
      child.stdout?.destroy();
      child.stderr?.destroy();
      return exit;
    });
    return {
      process: child,
      exited,
      kill() {
        killGroup();
        return exited;
      },
      takeLog() {
        // What is left of a line that was cut could be too little of a value to be masked.
        const taken = log.length < LOG_CHARACTERS ? log : log.replace(/^.*/, "");
        log = "";
        return taken;
      },
    };
  }

  /** Kills what is left and removes the scratch folder. */
  async close(): Promise<void> {
    this.#reaper.stdin.end();
    await this.#reaped;
    fs.rmSync(this.scratch, { recursive: true, force: true });
  }
}

function exitOf(child: ChildProcess): Promise<Exit> {
  return new Promise((resolve) => {
    child.on("error", (error) => {
      resolve({ fault: `could not be run (${messageOf(error)})`, signalled: true });
    });
    child.once("exit", (code, signal) => {
      const status = code ? `exited with status ${code}` : undefined;
      resolve({ fault: signal ? `was killed by ${signal}` : status, signalled: signal !== null });
    });
  });
}
