import { defineUnlistedScript } from "wxt/utils/define-unlisted-script";
import { warmUpInterpreter } from "@/shell/run-script";
import { serveShell } from "@/shell/serve-shell";

export default defineUnlistedScript(() => {
  serveShell(
    {
      post: (message) => postMessage(message),
      listen: (receive) => addEventListener("message", ({ data }) => receive(data)),
    },
    (fileName) => WebAssembly.compileStreaming(fetch(`/${fileName}`)),
  );
  warmUpInterpreter();
});
