import { once } from "node:events";
import { connect, type Socket } from "node:net";

/** Firefox's own remote protocol, which unlike Playwright reaches its toolbar and sidebar. A packet is `LENGTH:JSON`. */
export class Marionette {
  #received = Buffer.alloc(0);
  #lastId = 0;

  private constructor(private readonly socket: Socket) {
    socket.on("data", (data: Buffer) => {
      this.#received = Buffer.concat([this.#received, data]);
    });
  }

  static async connect(port: number): Promise<Marionette> {
    const socket = connect(port, "127.0.0.1");
    const marionette = new Marionette(socket);
    // Its greeting.
    await marionette.#read();
    await marionette.call("WebDriver:NewSession");
    return marionette;
  }

  /** One call at a time. */
  async call<Result>(command: string, parameters: object = {}): Promise<Result> {
    const json = JSON.stringify([0, ++this.#lastId, command, parameters]);
    this.socket.write(`${Buffer.byteLength(json)}:${json}`);
    const [, , error, result] = JSON.parse(await this.#read());
    if (error) throw new Error(`${command}: ${error.message}`);
    return result?.value;
  }

  async #read(): Promise<string> {
    for (;;) {
      const start = this.#received.indexOf(":") + 1;
      const end = start + Number.parseInt(this.#received.toString("utf8", 0, start), 10);
      if (end <= this.#received.length) {
        const packet = this.#received.toString("utf8", start, end);
        this.#received = this.#received.subarray(end);
        return packet;
      }
      await once(this.socket, "data");
    }
  }
}
