import { jestReport } from "../jest/report.js";
import { mochaReport } from "../mocha/report.js";
import { playwrightReport } from "../playwright/report.js";
import type { JsonReport } from "./types.js";

export const JSON_REPORTS: readonly JsonReport[] = [jestReport, playwrightReport, mochaReport];
