import { startServer } from "#server/start";
import type { Command } from "../command.js";

export default {
  usage: "--stdio",
  formats: [],
  options: {
    stdio: { type: "boolean", help: "Talk over stdin and stdout (the default)" },
    // vscode-languageserver reads this one from the command line itself.
    clientProcessId: { type: "string", value: "PID", help: "Exit when this process has ended" },
  },
  run(invocation) {
    startServer({
      root: invocation.string("root"),
      cache: !invocation.flag("no-cache"),
    });
    // The connection ends the process, with the status that the protocol asks for.
    return new Promise(() => undefined);
  },
} satisfies Command;
