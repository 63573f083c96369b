/** In the background worker: the toolbar button, and content scripts for the sites that are turned on. */
export function serveSites(): void {}
