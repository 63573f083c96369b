import { serveSecuredPhoenix } from "./secured-phoenix";
import { startTestPhoenix } from "./start-phoenix";

const SERVERS = { PERCH_TEST_PHOENIX: startTestPhoenix, PERCH_TEST_SECURED_PHOENIX: serveSecuredPhoenix };

/** For Vitest and Playwright: starts each Phoenix whose variable does not name a running one. Returns the teardown. */
export default async function provideTestPhoenixes(): Promise<() => Promise<void>> {
  const stops: (() => Promise<void>)[] = [];
  for (const [variable, start] of Object.entries(SERVERS)) {
    if (process.env[variable]) continue;
    const { url, stop } = await start();
    process.env[variable] = url;
    stops.push(stop);
  }
  return async () => {
    await Promise.all(stops.map((stop) => stop()));
  };
}
