import type { Check, Finding } from "../types.js";

export const findUnguardedRefusals: Check<Finding<"found">> = () => [];
