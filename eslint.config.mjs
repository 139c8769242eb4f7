import css from "@eslint/css";
import js from "@eslint/js";
import compat from "eslint-plugin-compat";
import { defineConfig } from "eslint/config";
import typescript from "typescript-eslint";

// Spyder's dock is Chromium 87, of November 2020. Three checks keep to it: `lib` in tsconfig.json for
// the language's built-ins, `compat` for the browser's, and `use-baseline` for CSS.
const LACKING = "Chromium 87, which is Spyder's dock, lacks this.";
const AS_TEXT = {
  selector: ":matches(Identifier, JSXIdentifier)[name=/^(dangerouslySetInner|inner|outer|insertAdjacent)HTML$/]",
  message: "Text from users and data must stay text.",
};

export default defineConfig(
  { files: ["**/*.mjs"], extends: [js.configs.recommended] },
  {
    files: ["**/*.{ts,mts,tsx}"],
    extends: [js.configs.recommended, typescript.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname } },
    rules: { "@typescript-eslint/switch-exhaustiveness-check": ["error", { considerDefaultExhaustiveForUnions: true }] },
  },
  {
    files: ["webui/lab/**/*.ts"],
    rules: { "no-restricted-syntax": ["error", AS_TEXT] },
  },
  {
    files: ["webui/src/**/*.{ts,tsx}"],
    extends: [compat.configs["flat/recommended"]],
    settings: { lintAllEsApis: true },
    rules: {
      "no-restricted-properties": ["error", { object: "AbortSignal", message: LACKING }],
      "no-restricted-syntax": [
        "error",
        { selector: "JSXAttribute[name.name=/^(inert|popover)/]", message: LACKING },
        { selector: "MemberExpression[property.name=/^(inert|showPopover)$/]", message: LACKING },
        { selector: "Literal[value=/:(is|where|has)\\(/]", message: LACKING },
        AS_TEXT,
      ],
    },
  },
  {
    files: ["**/*.css"],
    language: "css/css",
    plugins: { css },
    extends: ["css/recommended"],
    rules: {
      "css/no-invalid-properties": ["error", { allowUnknownVariables: true }],
      // All that every browser had in 2020, and by name what Chromium had before the others.
      "css/use-baseline": [
        "error",
        {
          available: 2020,
          allowFunctions: ["fit-content"],
          allowProperties: [
            "color-scheme", "content-visibility", "inset", "outline", "resize", "scroll-margin", "scroll-padding",
            "tab-size", "user-select",
          ],
          allowPropertyValues: { "overflow-wrap": ["anywhere"] },
          allowSelectors: ["focus-visible"],
        },
      ],
      // What the baseline data does not cover.
      "no-restricted-syntax": [
        "error",
        { selector: "PseudoClassSelector[name='not'] > SelectorList > Selector:nth-child(2)", message: LACKING },
      ],
    },
  },
);
