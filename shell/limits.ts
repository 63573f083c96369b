import { MEGABYTE } from "@/lib/bytes";

/** What a chat stores. */
export const MAX_WORKSPACE_BYTES = 128 * MEGABYTE;

/** Every file of a shell, /tmp included. */
export const MAX_FILESYSTEM_BYTES = 512 * MEGABYTE;

/** What one command fetches from Phoenix. Past it the command fails, since a cut result would read as complete. */
export const MAX_RESULT_BYTES = 32 * MEGABYTE;

/** Time that one script spends computing. Waiting for Phoenix, the user or `sleep` is not counted. */
export const MAX_BUSY_SECONDS = 60;

export const MAX_LOOP_ITERATIONS = 250_000;

/** These two end the endless loops that mostly wait. */
export const MAX_SLEEP_SECONDS = 600;
export const MAX_PHOENIX_REQUESTS = 20_000;
