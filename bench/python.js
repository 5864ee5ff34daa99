// The Python rows: a cold check for each megabyte, and one guard against the plain runs that it needs.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { listFiles } from "../dist/packages/sources/list-files.js";

const GUARDED = {
  "app.py": 'def allowed(user):\n    return user == "ann"\n',
  "test_app.py": `import pytest
from app import allowed

@pytest.mark.guards("app:allowed", must_kill=["return-true"])
def test_stranger():
    assert not allowed("bob")
`,
  "pytest.ini": "[pytest]\nmarkers = guards\n",
};

/** The baseline, the variant and its control. */
export const PLAIN_RUNS = `for (let run = 0; run < 3; run++) require("node:child_process").execFileSync("python3", ["-m", "pytest", "-q"]); console.log()`;

export function writeGuarded(root) {
  // Fails with Python's own words if there is no pytest.
  execFileSync("python3", ["-c", "import pytest"], { stdio: "pipe" });
  for (const [file, text] of Object.entries(GUARDED)) fs.writeFileSync(path.join(root, file), text);
}

export function megabytesOfCode(root) {
  const files = listFiles(root).files.filter((file) => /\.(?:py|[cm]?[jt]sx?)$/.test(file));
  return files.reduce((sum, file) => sum + fs.statSync(path.join(root, file)).size, 0) / 2 ** 20;
}
