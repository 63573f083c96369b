import { create } from "zustand";

/**
 * In the overlay, the page around Perch could fade its frame or draw over it, and so steer a click. Only the browser
 * can tell, and until it has, the frame counts as covered.
 */
export const useIsCovered = create<boolean>(() => window !== window.top);

if (window !== window.top) {
  const options = { trackVisibility: true, delay: 100 } as IntersectionObserverInit;
  new IntersectionObserver(
    (entries) => useIsCovered.setState(!Reflect.get(entries.at(-1) ?? {}, "isVisible"), true),
    options,
  ).observe(document.documentElement);
}
