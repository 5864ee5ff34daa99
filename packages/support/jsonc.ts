import type * as Jsonc from "jsonc-parser";
import { lazyModule } from "./lazy.js";

export const jsonc = lazyModule<typeof Jsonc>("jsonc-parser");
