export { guards } from "./guards.js";
export { defineGate } from "./define-gate.js";
