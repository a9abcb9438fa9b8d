// Bundles the ES module into `dist/`, and the page into one file. `scripts/web` runs it:
//
//   build.ts ENGINE.wasm PAGE.html

import { readFile, writeFile } from "node:fs/promises";
import { gzipSync } from "node:zlib";
import { type BuildOptions, build, type OnLoadResult } from "esbuild";

const LICENCES = ["dist/LICENSE-MIT", "dist/LICENSE-APACHE", "dist/THIRD-PARTY-NOTICES"];
const MARKER = "<!-- style and script -->";

const [enginePath, pagePath] = process.argv.slice(2);
if (!enginePath || !pagePath) throw new Error("usage: build.ts ENGINE.wasm PAGE.html");

const gzipped = async (paths: string[]) =>
  gzipSync(Buffer.concat(await Promise.all(paths.map((path) => readFile(path)))), { level: 9 });
const engine = await gzipped([enginePath]);

/** What `import … from "embedded:NAME"` gives. */
async function embedded(name: string): Promise<OnLoadResult> {
  if (name === "engine") return { loader: "binary", contents: engine };
  if (name === "licences") return { loader: "binary", contents: await gzipped(LICENCES) };
  if (name === "demo") return { loader: "binary", contents: await readFile("../../demo/demo.fsb") };
  return { loader: "text", contents: await bundle(`module/${name}.ts`, { format: "iife" }) };
}

async function bundle(entry: string, options: BuildOptions = {}): Promise<string> {
  const { outputFiles } = await build({
    entryPoints: [entry],
    bundle: true,
    minify: true,
    format: "esm",
    target: "es2023",
    plugins: [
      {
        name: "embedded",
        setup(builder) {
          builder.onResolve({ filter: /^embedded:/ }, ({ path }) => ({
            namespace: "embedded",
            path: path.slice("embedded:".length),
          }));
          builder.onLoad({ filter: /./, namespace: "embedded" }, ({ path }) => embedded(path));
        },
      },
    ],
    ...options,
    write: false,
  });
  return outputFiles.map((file) => file.text).join("");
}

await writeFile("dist/fsbplay.js", await bundle("module/index.ts", { minify: false }));

// esbuild escapes `</script` and `</style` in what it writes.
const [style, script] = await Promise.all([bundle("page/style/index.css"), bundle("page/main.ts")]);
const template = await readFile("page/index.html", "utf8");
await writeFile(
  pagePath,
  template.replace(MARKER, () => `<style>${style}</style><script type="module">${script}</script>`),
);
