export function ratio(measure, part, whole, limit) {
  const from = `${part.seconds.toFixed(2)} s against ${whole.seconds.toFixed(2)} s`;
  return { measure, value: part.seconds / whole.seconds, limit, from };
}

export function printRow({ measure, value, limit, from = "" }) {
  const missed = value > limit;
  const verdict = limit === undefined ? "" : `${missed ? "MISSES" : "within"} ${limit}`;
  const shown = value.toFixed(value < 20 ? 3 : 0);
  console.log(
    `${measure.padEnd(52)} ${shown.padStart(7)}  ${verdict.padEnd(12)} ${from}`.trimEnd(),
  );
  if (missed) process.exitCode = 1;
}
