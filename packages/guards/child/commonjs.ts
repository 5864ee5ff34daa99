import fs from "node:fs";
import Module from "node:module";

/**
 * Gives Node's CommonJS loader, and whatever is hooked into it, other text for some files. Only
 * the loader's own read is answered, so a test that reads such a file sees the disk.
 */
export function substituteRequired(sources: Record<string, string>): void {
  const prototype = Module.prototype as Module & { load: (this: Module, file: string) => void };
  const { load } = prototype;
  prototype.load = function (file) {
    const source = sources[file];
    if (source === undefined) {
      load.call(this, file);
      return;
    }
    const { readFileSync } = fs;
    const substitute = ((...args: Parameters<typeof readFileSync>) => {
      if (args[0] !== file) return readFileSync(...args);
      fs.readFileSync = readFileSync;
      return args[1] ? source : Buffer.from(source);
    }) as typeof readFileSync;
    fs.readFileSync = substitute;
    try {
      load.call(this, file);
    } finally {
      if (fs.readFileSync === substitute) fs.readFileSync = readFileSync;
    }
  };
}
