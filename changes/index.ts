import { type ChangeKind, type KindLoaders, kindsByFileName } from "./kind";

/** What `propose` can stage. */
export const changeKinds: KindLoaders = kindsByFileName(
  import.meta.glob<ChangeKind>("./kinds/*.ts", { import: "default" }),
);
