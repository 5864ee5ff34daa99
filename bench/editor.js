// Types into a repository through the built language server: `node bench/editor.js FOLDER [EDITS]`.
// Nothing is written to the repository. Memory and CPU time are read from /proc, so it needs Linux.
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { setTimeout } from "node:timers/promises";
import { fileURLToPath, pathToFileURL } from "node:url";
import { createMessageConnection } from "vscode-languageserver/node";
import { listFiles } from "../dist/packages/sources/list-files.js";

const BIN = fileURLToPath(new URL("../dist/bundle/bin.js", import.meta.url));
const MAX_LINES = 1000;
/** Each kind of file: a text that it holds, its name, how many are opened, and what is typed. */
const KINDS = {
  script: ["process.env", /\.[jt]sx?$/, 7, (key) => `export const limit = process.env.${key};`],
  "env file": ["=", /\.env\.example$/, 1, (key) => `${key}=10`],
  "Compose file": ["environment:", /compose[^/]*\.ya?ml$/, 1, (key) => `x-limit: $${key}`],
  workflow: ["run:", /^\.github\/workflows\//, 1, (key) => `      - run: pnpm test $${key}`],
};
/** Between two lines the typist stops for long enough that the other files are checked again. */
const PAUSE_MS = 700;

/**
 * Opens the longest files of up to 1,000 lines that use the environment, and types lines into them
 * in turn, a character at a time. Each edit is timed from its notification to its diagnostics.
 */
export async function measureEditor(folder, { edits = 2000, command = [BIN] } = {}) {
  const root = path.resolve(folder);
  const started = performance.now();
  const server = spawn(process.execPath, [...command, "lsp", "--stdio", "--no-cache"], {
    stdio: ["pipe", "pipe", "inherit"],
  });
  const connection = createMessageConnection(server.stdout, server.stdin);
  connection.onRequest(() => null);
  connection.onClose(() => connection.dispose());
  connection.listen();
  try {
    const documents = await openProject(connection, root);
    const firstDiagnosticsMs = performance.now() - started;
    const samples = [];
    for (let turn = 0; samples.length < edits; turn++) {
      await setTimeout(PAUSE_MS);
      const document = documents[turn % documents.length];
      for (const change of keystrokes(document, turn).slice(0, edits - samples.length)) {
        const [before, cpuBefore] = [performance.now(), cpuMs(server.pid)];
        const textDocument = { uri: document.uri, version: ++document.version };
        await connection.sendNotification("textDocument/didChange", {
          textDocument,
          contentChanges: [change],
        });
        await pull(connection, document);
        const [ms, cpu] = [performance.now() - before, cpuMs(server.pid) - cpuBefore];
        samples.push({ kind: document.kind, ms, cpu, megabytes: memory(server.pid, "VmRSS") });
      }
    }
    const result = summarise(samples, firstDiagnosticsMs, memory(server.pid, "VmHWM"));
    await connection.sendRequest("shutdown");
    await Promise.all([once(server, "exit"), connection.sendNotification("exit")]);
    return { files: documents.map(({ file, lines }) => `${file} (${lines} lines)`), ...result };
  } finally {
    server.kill();
  }
}

async function openProject(connection, root) {
  await connection.sendRequest("initialize", {
    processId: process.pid,
    rootUri: pathToFileURL(root).href,
    capabilities: { textDocument: { diagnostic: {} } },
  });
  await connection.sendNotification("initialized", {});
  const documents = Object.entries(KINDS).flatMap(([kind, [text, pattern, count, lineWith]]) =>
    longest(root, text, pattern, count).map((document) => ({ ...document, kind, lineWith })),
  );
  if (documents.length === 0) throw new Error(`No file in ${root} uses the environment.`);
  for (const { uri, text } of documents) {
    const textDocument = { uri, text, version: 1, languageId: "" };
    await connection.sendNotification("textDocument/didOpen", { textDocument });
  }
  for (const document of documents) await pull(connection, document);
  return documents;
}

function longest(root, text, pattern, count) {
  return listFiles(root)
    .files.filter((file) => pattern.test(file) && fs.lstatSync(path.join(root, file)).isFile())
    .map((file) => ({ file, text: fs.readFileSync(path.join(root, file), "utf8") }))
    .filter((document) => document.text.includes(text))
    .map((document) => ({
      ...document,
      lines: document.text.split("\n").length,
      uri: pathToFileURL(path.join(root, document.file)).href,
      version: 1,
    }))
    .filter(({ lines }) => lines <= MAX_LINES)
    .sort((a, b) => b.lines - a.lines)
    .slice(0, count);
}

/** A line that names a new key, typed at the end of the file and deleted again. */
function keystrokes({ lineWith, lines }, turn) {
  const line = lineWith(`WORKER_QUEUE_LIMIT_${String.fromCharCode(65 + (turn % 26))}`);
  const at = (character) => ({ line: lines - 1, character });
  return [
    ...[...line].map((text, index) => ({ text, range: { start: at(index), end: at(index) } })),
    { text: "", range: { start: at(0), end: at(line.length) } },
  ];
}

async function pull(connection, { uri }) {
  const { items } = await connection.sendRequest("textDocument/diagnostic", {
    textDocument: { uri },
  });
  // A server that has failed answers quickly.
  const failure = items.find(({ code }) => code === "unchecked");
  if (failure) throw new Error(`${uri}: ${failure.message}`);
}

function summarise(samples, firstDiagnosticsMs, peakMegabytes) {
  const quantile = (part, name, share) => {
    const sorted = part.map((sample) => sample[name]).sort((a, b) => a - b);
    return Math.round(sorted[Math.ceil(sorted.length * share) - 1] * 10) / 10;
  };
  const quarter = Math.ceil(samples.length / 4);
  return {
    edits: samples.length,
    firstDiagnosticsMs: Math.round(firstDiagnosticsMs),
    kinds: [...new Set(samples.map(({ kind }) => kind))].map((kind) => {
      const own = samples.filter((sample) => sample.kind === kind);
      const [p50Ms, p95Ms] = [0.5, 0.95].map((share) => quantile(own, "ms", share));
      return { kind, p50Ms, p95Ms, cpuP95Ms: quantile(own, "cpu", 0.95) };
    }),
    peakMegabytes,
    // The median of each quarter of the run, which shows whether memory is level.
    megabytesByQuarter: [0, 1, 2, 3].map((index) =>
      quantile(samples.slice(index * quarter, (index + 1) * quarter), "megabytes", 0.5),
    ),
  };
}

function memory(pid, field) {
  const status = fs.readFileSync(`/proc/${pid}/status`, "utf8");
  return Math.round(Number(new RegExp(`${field}:\\s*(\\d+)`).exec(status)[1]) / 1024);
}

/** Of the main thread. Unlike the clock, it is little changed by what else the machine is doing. */
function cpuMs(pid) {
  return Number(fs.readFileSync(`/proc/${pid}/schedstat`, "utf8").split(" ")[0]) / 1e6;
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const [folder, edits = 2000] = process.argv.slice(2);
  if (folder === undefined) throw new Error("Usage: node bench/editor.js FOLDER [EDITS]");
  console.log(JSON.stringify(await measureEditor(folder, { edits: Number(edits) }), null, 2));
}
