import { readSettings } from "./settings.js";

const { deadline, crateDir } = readSettings();
console.log(`Picking into ${crateDir}, for at most ${deadline} s`);
