import { defineUnlistedScript } from "wxt/utils/define-unlisted-script";
import { runInTab } from "@/extension/sites/content-script";

// Unlisted, and registered for each site at run time: wxt would ask for a declared script's matches at install.
export default defineUnlistedScript({ main: () => runInTab() });
