// CI's last line: `node scripts/count-tests.js FAILED_STEPS SUITE...`. Each suite has left Vitest's
// report in SUITE.json, and SUITE.failed if its command failed.
import fs from "node:fs";

const [failedSteps, ...suites] = process.argv.slice(2);
let [passed, failed] = [0, Number(failedSteps)];
for (const suite of suites) {
  const report =
    fs.existsSync(`${suite}.json`) && JSON.parse(fs.readFileSync(`${suite}.json`, "utf8"));
  passed += report ? report.numPassedTests : 0;
  // A suite can fail with no test failing, as when a file does not load.
  failed += Math.max(report ? report.numFailedTests : 1, Number(fs.existsSync(`${suite}.failed`)));
}
console.log(`${passed} passed, ${failed} failed`);
process.exitCode = failed > 0 ? 1 : 0;
