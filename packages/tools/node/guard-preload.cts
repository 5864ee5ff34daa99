// Node runs a preload in every thread. In that of a loader, Node 22 cannot require an ES module.
if (process.getBuiltinModule("node:worker_threads").isMainThread)
  module.require("./guard-start.js");
