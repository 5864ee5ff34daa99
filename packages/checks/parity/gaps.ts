import type { Check, Finding } from "../types.js";

export const findParityGaps: Check<Finding<"found">> = () => [];
