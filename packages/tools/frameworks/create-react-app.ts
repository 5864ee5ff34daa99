import { appLaunch, PRODUCTION_ENV_FILES } from "../bundlers.js";
import { installedFor } from "../setup.js";
import type { Tool } from "../types.js";

const PREFIX = "REACT_APP_";
const SETTINGS =
  /^(?:HTTPS|SSL_(?:CRT|KEY)_FILE|BUILD_PATH|WDS_SOCKET_(?:HOST|PATH|PORT)|FAST_REFRESH|INLINE_RUNTIME_CHUNK|IMAGE_INLINE_SIZE_LIMIT|(?:DISABLE_)?ESLINT_\w+|TSC_COMPILE_ON_ERROR|SKIP_PREFLIGHT_CHECK)$/;

export const createReactApp: Tool = {
  name: "Create React App",
  keys: { reads: "PUBLIC_URL GENERATE_SOURCEMAP", inlines: PREFIX },
  programs: {
    "react-scripts": (call) =>
      /^(?:build|start)$/.test(call.args[0]?.value ?? "")
        ? [appLaunch(call, { envFiles: PRODUCTION_ENV_FILES, inlines: PREFIX })]
        : undefined,
  },
  readsKey: (repository, folder, key) =>
    SETTINGS.test(key) && installedFor(repository, folder).has("react-scripts"),
};
