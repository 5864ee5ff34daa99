import picocolors from "picocolors";

export type Colours = ReturnType<typeof picocolors.createColors>;

/** They leave text as it is where stdout takes no colour. */
export function coloursOfStdout(): Colours {
  return picocolors.createColors(takesColour());
}

function takesColour(): boolean {
  const { NO_COLOR: off, FORCE_COLOR: forced, TERM: terminal } = process.env;
  if (off) return false;
  return forced ? forced !== "0" : process.stdout.isTTY && terminal !== "dumb";
}
