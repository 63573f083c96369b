import { defineUnlistedScript } from "wxt/utils/define-unlisted-script";
import { serveDriver } from "@/page/driver/serve";

export default defineUnlistedScript(serveDriver);
