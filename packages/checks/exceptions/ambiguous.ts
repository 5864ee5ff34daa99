import type { Check, Finding } from "../types.js";

export const findAmbiguousExceptions: Check<Finding<"found">> = () => [];
