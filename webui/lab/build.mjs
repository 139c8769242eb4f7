// Builds the prebuilt extension: a module-federation container, as JupyterLab's own builder makes.
// That builder needs JupyterLab's packages installed. Here they are all taken from the running Lab.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import webpack from "webpack";

const NAME = "silkline";
const ROOT = join(import.meta.dirname, "../..");
const OUTPUT = join(ROOT, "build/labextension");
const FROM_LAB = ["@jupyterlab/", "@lumino/", "@codemirror/", "@jupyter/ydoc"];

const stats = await promisify(webpack)({
  mode: "production",
  context: import.meta.dirname,
  entry: {},
  output: { path: OUTPUT, clean: true, uniqueName: NAME, chunkFilename: "static/[name].[contenthash].js" },
  resolve: { extensions: [".ts", ".js"] },
  module: {
    rules: [
      { test: /\.ts$/, loader: "esbuild-loader", options: { target: "es2022" } },
      { resourceQuery: /raw/, type: "asset/source" },
    ],
  },
  plugins: [
    new webpack.container.ModuleFederationPlugin({
      name: NAME,
      library: { type: "var", name: ["_JUPYTERLAB", NAME] },
      // Lab lets browsers keep an extension's files for ever, so their names change with their contents.
      filename: "static/remoteEntry.[contenthash].js",
      exposes: { "./extension": "./src/index.ts" },
      shared: Object.fromEntries(FROM_LAB.map((name) => [name, { import: false, singleton: true, requiredVersion: false }])),
    }),
  ],
});
if (stats.hasErrors()) throw new Error(stats.toString("errors-only"));

const [load] = stats.compilation.namedChunks.get(NAME).files;
const manifest = {
  name: NAME,
  version: /__version__ = "(.+)"/.exec(readFileSync(join(ROOT, "backend/silkline/__init__.py"), "utf8"))[1],
  description: "Names the cause of a Python error, offers a fix and checks it in a sandbox",
  license: "MIT",
  dependencies: { "@jupyterlab/application": "^4.2.0" },
  jupyterlab: { extension: true, _build: { load, extension: "./extension" } },
};
writeFileSync(join(OUTPUT, "package.json"), JSON.stringify(manifest, null, 2));
writeFileSync(join(OUTPUT, "install.json"), JSON.stringify({ packageManager: "python", packageName: NAME }));
