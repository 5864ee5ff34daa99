export const defineGate = undefined;
