import type { Check, Finding } from "../types.js";

export const findStaleExceptions: Check<Finding<"found">> = () => [];
