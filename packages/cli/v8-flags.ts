import v8 from "node:v8";

/**
 * V8's defaults suit a few hot loops. In a check, or between two keystrokes, its optimising compiler
 * takes more from the other cores than it gives back, and the young heap is still growing when the
 * scan ends. The benchmark's `flags` part shows what these save.
 */
export function tuneV8(): void {
  // Other versions have other flags, and complain of those that they lack.
  if (!process.versions.v8.startsWith("11.")) return;
  v8.setFlagsFromString("--no-turbo-inlining");
  v8.setFlagsFromString("--interrupt-budget=700000");
  v8.setFlagsFromString("--semi-space-growth-factor=16");
}
