// Builds the page, serves it on loopback and opens it. It takes the options of build.mjs.

import "./build.mjs";
import open from "open";
import { serve } from "./serve.mjs";
import { pageFile } from "./settings.mjs";

// Browsers keep preferences by port, so try the same one each time.
const { url } = await serve(pageFile, { port: Number(process.env.PORT ?? 8450) }).catch(() =>
  serve(pageFile),
);
console.log(`profscope is at ${url} (Ctrl+C stops the server)`);
await open(url).catch(() => console.log("No browser could be started: open that address yourself."));
