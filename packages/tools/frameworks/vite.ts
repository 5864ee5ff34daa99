import type { Tool } from "../types.js";

export const vite: Tool = {
  name: "Vite",
  keys: {
    sets: "MODE DEV PROD SSR",
    reads: "BASE_URL VITE_CJS_* VITE_USER_NODE_ENV",
    inlines: "VITE_",
  },
};
