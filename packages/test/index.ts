export { guards } from "./guards.js";
export { defineGate } from "./define-gate.js";
export type { Gate, GateOptions } from "./define-gate.js";
export type { GuardOptions, GuardTarget } from "./guards.js";
