import { undeclaredIn } from "#model/guards/undeclared";
import type { Check, Finding } from "../types.js";

export const findUnguardedRefusals: Check<Finding<"undeclared">> = (registry, file) =>
  undeclaredIn(registry, file).map(({ title, word }) => ({
    ...title,
    messageId: "undeclared",
    data: { word },
  }));
