/** The first positions at which messages and files differ from somebody's copy; `Infinity` where they do not. */
export interface Lag {
  record: boolean;
  messages: number;
  files: number;
}

export const noLag = (): Lag => ({ record: false, messages: Infinity, files: Infinity });

export const fullLag = (): Lag => ({ record: true, messages: 0, files: 0 });

export const lags = (lag: Lag): boolean => lag.record || lag.messages < Infinity || lag.files < Infinity;

export function addLag(lag: Lag, { record = false, messages = Infinity, files = Infinity }: Partial<Lag>): Lag {
  return {
    record: lag.record || record,
    messages: Math.min(lag.messages, messages),
    files: Math.min(lag.files, files),
  };
}
