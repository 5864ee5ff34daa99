import { NO_TIMEOUT } from "../guard-run/protocol.js";

export const LIFTED = { testTimeout: NO_TIMEOUT, hookTimeout: NO_TIMEOUT };
