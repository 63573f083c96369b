import { useEffect, useState } from "react";
import { toProblem } from "@/lib/problem";

/** Neither field is set while it loads. */
export interface Loaded<Value> {
  value?: Value;
  error?: string;
}

/** Runs `load` whenever it is a new function, and drops the result of an earlier one. */
export function useLoaded<Value>(load: () => Promise<Value>): Loaded<Value> {
  const [result, setResult] = useState<Loaded<Value> & { load: unknown }>();
  useEffect(() => {
    let isCurrent = true;
    load().then(
      (value) => isCurrent && setResult({ load, value }),
      (error: unknown) => isCurrent && setResult({ load, error: toProblem(error).message }),
    );
    return () => {
      isCurrent = false;
    };
  }, [load]);
  return result?.load === load ? result : {};
}
