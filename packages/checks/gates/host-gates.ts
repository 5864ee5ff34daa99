import type { Check, Finding } from "../types.js";

export const findHostGates: Check<Finding<"found">> = () => [];
