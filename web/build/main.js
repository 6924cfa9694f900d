// `npm run build` writes the package and the page. With `-- --profile dev`, it takes a fraction of
// the time, and both are large and slow.

import { parseArgs } from "node:util";
import { buildPackage } from "./package.js";
import { buildPage } from "./page.js";
import { buildWasm } from "./wasm.js";

const { values } = parseArgs({ options: { profile: { type: "string", default: "release" } } });
const wasm = buildWasm(values.profile);
buildPackage(wasm);
await buildPage(wasm);
