import type { Format } from "./types.js";

/** The first that claims a file reads it. */
export const FORMATS: readonly Format[] = [];
