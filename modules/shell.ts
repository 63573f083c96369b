import { addViteConfig, defineWxtModule } from "wxt/modules";
import { bundleShell } from "../scripts/bundle-shell";

export default defineWxtModule((wxt) => addViteConfig(wxt, () => ({ plugins: [bundleShell()] })));
