import { once } from "es-toolkit";
import type { ComponentType, ReactNode } from "react";
import { useEffect } from "react";
import { create } from "zustand";
import { reportError } from "./toast";

type OnDemand<Props> = ((props: Props) => ReactNode) & { preload(): void };

/** A component whose code loads on first use. React's `lazy` would hold it back for 300 ms behind its fallback. */
export function onDemand<Props extends object>(load: () => Promise<ComponentType<Props>>): OnDemand<Props> {
  const useLoaded = create<{ View?: ComponentType<Props> }>(() => ({}));
  const preload = once(() => void load().then((View) => useLoaded.setState({ View }), reportError));

  function Loader(props: Props): ReactNode {
    const { View } = useLoaded();
    useEffect(preload, []);
    return View && <View {...props} />;
  }
  return Object.assign(Loader, { preload });
}
