import { authJs } from "./frameworks/auth-js.js";
import { createReactApp } from "./frameworks/create-react-app.js";
import { next } from "./frameworks/next.js";
import { nuxt } from "./frameworks/nuxt.js";
import { svelteKit } from "./frameworks/sveltekit.js";
import { vite } from "./frameworks/vite.js";
import { PLATFORMS } from "./platforms.js";
import type { Tool } from "./types.js";

/** Where two know a key, the first is named. */
export const TOOLS: readonly Tool[] = [
  authJs,
  createReactApp,
  next,
  nuxt,
  svelteKit,
  vite,
  ...PLATFORMS,
];
