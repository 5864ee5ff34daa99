#!/usr/bin/env node
import { codeOf } from "#support/errors";
import { main } from "./main.js";

for (const stream of [process.stdout, process.stderr]) {
  stream.on("error", (error) => {
    // A reader that has seen enough, such as `head`, does not change the verdict.
    if (codeOf(error) !== "EPIPE") process.exitCode = 2;
  });
}

const status = await main(process.argv.slice(2));
process.exitCode ??= status;
