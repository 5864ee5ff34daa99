import * as v from "valibot";
import { describeSettings } from "./settings.js";

/** The source of the shipped JSON Schema. Only the build imports this file. */
export const configSchema = describeSettings(v);
