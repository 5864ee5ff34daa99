import { installedFor } from "../setup.js";
import type { Tool } from "../types.js";

/** A provider takes what its options leave out from keys that are named after its id. */
const PROVIDER_KEY = /^AUTH_\w+_(?:ID|SECRET|ISSUER|KEY)$|^AUTH_SECRET_[123]$/;

export const authJs: Tool = {
  name: "Auth.js",
  keys: {
    reads:
      "NEXTAUTH_URL NEXTAUTH_URL_INTERNAL NEXTAUTH_SECRET AUTH_SECRET AUTH_URL AUTH_TRUST_HOST AUTH_REDIRECT_PROXY_URL",
  },
  readsKey: (repository, folder, key) =>
    PROVIDER_KEY.test(key) &&
    [...installedFor(repository, folder)].some(
      (name) => name === "next-auth" || name.startsWith("@auth/"),
    ),
};
