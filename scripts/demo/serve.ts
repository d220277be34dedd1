// Serves the manual's demo shop on loopback: tsx scripts/demo/serve.ts [PORT]
import { createServer } from "node:http";
import { demoShop } from "./shop.ts";

const port = Number(process.argv[2] ?? 8700);
createServer(demoShop)
  .on("error", ({ message }) => {
    console.error(`The demo shop cannot start: ${message}\nTo use another port: npm run demo:shop -- 8701`);
    process.exitCode = 1;
  })
  .listen(port, "127.0.0.1", () => console.log(`The demo shop is at http://127.0.0.1:${port}/teas. Ctrl-C ends it.`));
