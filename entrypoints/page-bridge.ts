import { defineUnlistedScript } from "wxt/utils/define-unlisted-script";
import { serveBridge } from "@/page/bridge/serve";

export default defineUnlistedScript(serveBridge);
