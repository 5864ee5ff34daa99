import * as v from "valibot";

export const configSchema = v.strictObject({});
