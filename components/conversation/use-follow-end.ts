import type { Virtualizer } from "@tanstack/react-virtual";
import { useCallback, useEffect, useLayoutEffect, useRef } from "react";

/** Scrolling down to this near the end resumes following. */
const RESUME_WITHIN_PX = 32;
/** Zoom makes scroll positions fractional. */
const ROUNDING_PX = 2;

/**
 * Keeps a list at its end as it grows or is resized, until the user scrolls up. It goes by what the user did, since
 * distance alone cannot tell a scroll from a row that grew. Returns a function that starts or stops following.
 */
export function useFollowEnd(list: Virtualizer<HTMLDivElement, Element>): (following: boolean) => void {
  const position = useRef({ following: true, top: 0, end: 0 });

  const settle = useCallback((): void => {
    const scroller = list.scrollElement;
    if (!scroller) return;
    const end = scroller.scrollHeight - scroller.clientHeight;
    const fromEnd = end - scroller.scrollTop;
    // A jump to the end brings rows into view, which may have grown by now.
    const fromKnownEnd = Math.min(end, position.current.end) - scroller.scrollTop;
    const moved = scroller.scrollTop - position.current.top;
    let { following } = position.current;
    if (moved < 0) following = fromEnd < ROUNDING_PX;
    else if (moved > 0 && fromKnownEnd < RESUME_WITHIN_PX) following = true;

    if (following) scroller.scrollTop = scroller.scrollHeight;
    position.current = { following, top: scroller.scrollTop, end };
    // The list's own corrections would pass for the user's scrolling.
    list.shouldAdjustScrollPositionOnItemSizeChange = following ? () => false : undefined;
  }, [list]);

  useLayoutEffect(settle);
  useEffect(() => {
    const scroller = list.scrollElement;
    if (!scroller) return;
    const resizes = new ResizeObserver(settle);
    resizes.observe(scroller);
    scroller.addEventListener("scroll", settle);
    return () => {
      resizes.disconnect();
      scroller.removeEventListener("scroll", settle);
    };
  }, [list, settle]);

  return useCallback(
    (following) => {
      position.current = { ...position.current, following, top: list.scrollElement?.scrollTop ?? 0 };
      settle();
    },
    [list, settle],
  );
}
