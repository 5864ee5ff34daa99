import picocolors from "picocolors";

export type Colours = ReturnType<typeof picocolors.createColors>;

/** They leave text as it is where stdout takes no colour. */
export function coloursOfStdout(): Colours {
  const { NO_COLOR: off, FORCE_COLOR: forced, TERM: terminal } = process.env;
  const isWanted = forced ? forced !== "0" : process.stdout.isTTY && terminal !== "dumb";
  return picocolors.createColors(isWanted ? !off : false);
}
