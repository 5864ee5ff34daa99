import type { Tool } from "../types.js";

export const next: Tool = {
  name: "Next.js",
  keys: {
    reads: `NEXT_RUNTIME NEXT_PHASE NEXT_TELEMETRY_DISABLED NEXT_TELEMETRY_DEBUG NEXT_SHARP_PATH NEXT_MANUAL_SIG_HANDLE
      NEXT_DEPLOYMENT_ID NEXT_SERVER_ACTIONS_ENCRYPTION_KEY NEXT_OTEL_* KEEP_ALIVE_TIMEOUT`,
    inlines: "NEXT_PUBLIC_",
  },
};
