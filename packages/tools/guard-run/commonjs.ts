// Gives `require`, and whatever is hooked into it, other text for some files. Only a loader's own
// read is answered, so a test that reads such a file sees the disk.
import fs from "node:fs";
import Module from "node:module";
import { fileURLToPath } from "node:url";
import type { Plan } from "./protocol.js";

interface Loading {
  load: (this: Loading, file: string) => void;
  _compile: (this: Loading, text: string, ...rest: unknown[]) => unknown;
}

const { readFileSync: readDisk, writeFileSync } = fs;

export function substituteRequired(plan: Plan): void {
  const prototype = Module.prototype as unknown as Loading;
  const { load } = prototype;
  prototype.load = function (file) {
    const source = plan.sources[file];
    if (source === undefined) {
      load.call(this, file);
      return;
    }
    // For `import`, Node has read the file already, to find its exports.
    this._compile = function (text, ...rest) {
      const isFromDisk = text.trim() === readDisk(file, "utf8").trim();
      return prototype._compile.call(this, isFromDisk ? source : text, ...rest);
    };
    withFirstRead(file, source, () => {
      load.call(this, file);
    });
  };
  substituteImportsOfRequired(plan);
}

function withFirstRead(file: string, source: string, action: () => void): void {
  const { readFileSync } = fs;
  const substitute = ((...args: Parameters<typeof readFileSync>) => {
    if (args[0] !== file) return readFileSync(...args);
    fs.readFileSync = readFileSync;
    return args[1] ? source : Buffer.from(source);
  }) as typeof readFileSync;
  fs.readFileSync = substitute;
  try {
    action();
  } finally {
    if (fs.readFileSync === substitute) fs.readFileSync = readFileSync;
  }
}

/** What a required ES module imports passes no module hook, but is opened through `fs`. */
function substituteImportsOfRequired({ sources, journal }: Plan): void {
  const { openSync } = fs;
  fs.openSync = (file, ...rest) => {
    const isFile = file instanceof URL && file.protocol === "file:";
    const source = isFile ? sources[fileURLToPath(file)] : undefined;
    if (source === undefined || !isCalledByLoader()) return openSync(file, ...rest);
    const copy = `${journal}.${process.pid}.source`;
    writeFileSync(copy, source);
    return openSync(copy, ...rest);
  };
}

function isCalledByLoader(): boolean {
  // Below the message: this function, `openSync`, `readFileSync`, and its caller.
  return new Error().stack?.split("\n")[4]?.includes("node:internal/modules/esm/") ?? false;
}
