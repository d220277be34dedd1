import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { test } from "node:test";
import { buildSync } from "esbuild";
import { CLI, workspace } from "./support/cli.ts";

/** Each thread tells whether V8 took the cached code of its script, and which of the lazy packages it loads. */
const SPY = `const [vm, Module, { writeSync }] = ["vm", "module", "fs"].map(require);
vm.Script = class extends vm.Script {
  constructor(code, options) {
    super(code, options);
    if (options?.filename) writeSync(2, \`<\${options.filename} \${this.cachedDataRejected === false ? "cached" : "compiled"}>\`);
  }
};
const load = Module.prototype.require;
Module.prototype.require = function (name) {
  if (name.startsWith("./packages/")) writeSync(2, \`<\${name}>\`);
  return load.call(this, name);
};`;

function infer(page: string | Uint8Array, ...nodeFlags: string[]) {
  const place = workspace({ "spy.cjs": SPY, "a.html": page });
  const args = [...nodeFlags, "--require", place.path("spy.cjs"), CLI, "infer", "a.html", "--field", "title=Crème brûlée"];
  const { stdout, stderr } = spawnSync(process.execPath, args, { cwd: place.dir, encoding: "utf8" });
  assert.match(stdout, /css "h1"/);
  return [...new Set(stderr.match(/<.*?>/g))];
}

const PAGE = "<h1>Crème brûlée</h1>";

test("both threads of infer start from the code that the build compiled, and load no lazy package", () => {
  assert.deepEqual(infer(PAGE), ["<front.cjs cached>", "<selby.cjs cached>"]);
});

test("a Node that refuses that code compiles the source", () => {
  assert.deepEqual(infer(PAGE, "--no-opt"), ["<front.cjs compiled>", "<selby.cjs compiled>"]);
});

test("infer works in a Node that imports a module first, as monitoring tools make it", () => {
  assert.equal(infer(PAGE, "--import", "data:text/javascript,0").length, 2);
});

test("a lazy package is loaded when it is needed", () => {
  assert.ok(infer(Buffer.from(PAGE, "latin1")).includes("<./packages/encodings.cjs>"));
});

test("a program that imports the library can be bundled", () => {
  const place = workspace({
    "app.mjs": `import { infer } from ${JSON.stringify(CLI.replace(/cli\.js$/, "index.js"))};
      infer({ examples: [{ page: "<h1>Tart</h1>", data: { title: "Tart" } }] }).then(({ schema }) => console.log(schema));`,
  });
  const external = ["playwright-core", "piscina", "msgpackr-extract"];
  buildSync({ bundle: true, platform: "node", external, entryPoints: [place.path("app.mjs")], outfile: place.path("app.cjs") });
  assert.match(spawnSync(process.execPath, [place.path("app.cjs")], { encoding: "utf8" }).stdout, /css "h1"/);
});
