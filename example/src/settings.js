export const DEADLINE_ENV = "ORCHARD_PICK_DEADLINE";
export const CRATE_DIR_ENV = "ORCHARD_CRATE_DIR";

export function readSettings() {
  return {
    deadline: Number(process.env[DEADLINE_ENV] ?? Infinity),
    crateDir: process.env[CRATE_DIR_ENV] ?? "crates",
    weatherToken: process.env.ORCHARD_WEATHER_TOKEN,
  };
}
