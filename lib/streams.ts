/** `ReadableStream.from`, which Chrome lacks. `onEnd` is called when the items run out or the reader gives up. */
export function toStream<Item>(items: AsyncIterator<Item>, onEnd?: () => void): ReadableStream<Item> {
  return new ReadableStream({
    async pull(controller) {
      const { done, value } = await items.next();
      if (!done) return controller.enqueue(value);
      onEnd?.();
      controller.close();
    },
    cancel: onEnd,
  });
}
