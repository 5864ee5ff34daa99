import { type RunReader, testRun } from "../test-runs.js";
import { sameFor, type Tool } from "../types.js";
import { PYTEST_GRAMMAR, pytestSelection } from "./selection.js";

const READER: RunReader = {
  runner: "pytest",
  grammar: PYTEST_GRAMMAR,
  filters: ["m"],
  select: pytestSelection,
};

export const pytest: Tool = {
  name: "pytest",
  keys: {
    sets: "PYTEST_CURRENT_TEST PYTEST_VERSION PYTEST_XDIST_*",
    reads: "PYTEST_ADDOPTS PYTEST_PLUGINS PYTEST_TIMEOUT PYTEST_DISABLE_PLUGIN_AUTOLOAD COVERAGE_*",
  },
  programs: sameFor("pytest py.test", (call) =>
    call.args.some(({ value }) => /^--(?:co|collect-?only|fixtures|markers)$/.test(value))
      ? []
      : testRun(call, READER),
  ),
  tests: {
    runner: "pytest",
    title: "pytest",
    configs: /^(?:\.?pytest\.(?:ini|toml)|pyproject\.toml|tox\.ini|setup\.cfg)$/,
    files: /\.py$/,
    library: "pytest",
  },
};
