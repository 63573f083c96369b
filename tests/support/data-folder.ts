import { existsSync } from "node:fs";
import path from "node:path";
import { ROOT } from "@/scripts/lib/programs";

export const dataDir = path.resolve(ROOT, process.env.PERCH_DATA_DIR ?? "../shared/data");

/** For `describe.skipIf(!hasRealTraces)` and `test.skip(!hasRealTraces, NO_REAL_TRACES)`. */
export const hasRealTraces = existsSync(path.join(dataDir, "traces"));
export const NO_REAL_TRACES = "No real traces: set PERCH_DATA_DIR to the folder that holds them.";
