/** Counts down only while the Worker computes, which is whenever it is not waiting for its host. */
export class BusyTimer {
  private timeout?: ReturnType<typeof setTimeout>;
  private startedAt = 0;
  private pauses = 0;

  constructor(
    private remaining: number,
    private readonly expire: () => void,
  ) {
    this.start();
  }

  async excluding<Result>(wait: () => Result): Promise<Awaited<Result>> {
    this.pause();
    try {
      return await wait();
    } finally {
      if (--this.pauses === 0) this.start();
    }
  }

  pause(): void {
    if (this.pauses++ > 0) return;
    clearTimeout(this.timeout);
    this.remaining -= performance.now() - this.startedAt;
  }

  private start(): void {
    this.startedAt = performance.now();
    this.timeout = setTimeout(this.expire, Math.max(this.remaining, 0));
  }
}
