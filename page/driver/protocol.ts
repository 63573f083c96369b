/** Where the driver stands on the page's `window`. */
export const DRIVER_KEY = "perch:driver";

/** What an action may need of the page. One that this page or this version of Phoenix lacks is not reported. */
export const HOOKS = ["router", "playground", "evaluator-form", "evaluator-tester", "operations"] as const;

export type Hook = (typeof HOOKS)[number];
