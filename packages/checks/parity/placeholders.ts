import type { Check, Finding } from "../types.js";

export const findUnboundPlaceholders: Check<Finding<"found">> = () => [];
