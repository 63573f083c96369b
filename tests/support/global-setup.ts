import { startTestPhoenix } from "./start-phoenix";

/** For Vitest and Playwright: starts a Phoenix unless PERCH_TEST_PHOENIX names one. Returns the teardown. */
export default async function provideTestPhoenix(): Promise<() => Promise<void>> {
  if (process.env.PERCH_TEST_PHOENIX) return async () => {};
  const phoenix = await startTestPhoenix();
  process.env.PERCH_TEST_PHOENIX = phoenix.url;
  return phoenix.stop;
}
