import type { Check, Finding } from "../types.js";

export const findGuardFaults: Check<Finding<"found">> = () => [];
