// Only its types: a build for a wheel installs no test tools.
import type { ViteUserConfig } from "vitest/config";

export default {
  base: "./",
  plugins: [
    {
      // KaTeX lists each font in three formats, and every browser in use reads the first.
      name: "woff2-only",
      enforce: "pre",
      transform: (css, id) => (id.endsWith("katex.min.css") ? css.replace(/,url\([^)]+\) format\([^)]+\)/g, "") : null),
    },
  ],
  test: { css: true },
  build: {
    // Spyder's dock is Qt 5.15's Chromium 87. The default CSS minifier emits :is(), which it lacks.
    target: "chrome87",
    cssMinify: "esbuild",
    // The page's policy allows no fonts in data: addresses.
    assetsInlineLimit: 0,
    modulePreload: false,
    outDir: "../backend/silkline/server/static",
    emptyOutDir: true,
    rolldownOptions: {
      input: { panel: "src/main.tsx" },
      output: { entryFileNames: "[name].js", chunkFileNames: "[name]-[hash].js", assetFileNames: "[name][extname]" },
    },
  },
} satisfies ViteUserConfig;
