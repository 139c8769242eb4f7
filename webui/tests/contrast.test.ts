import { expect, test } from "vitest";
import styles from "../src/styles/theme.css?raw";

const SYNTAX = ["text", "keyword", "string", "number"];
const TONES = ["text", "muted", "accent", "good", "warn", "bad"];
const TEXT_ON = {
  page: [...TONES, ...SYNTAX],
  raised: [...TONES, ...SYNTAX],
  hover: TONES,
  removed: [...SYNTAX, "muted", "bad"],
  added: [...SYNTAX, "muted", "good"],
  "removed-mark": SYNTAX,
  "added-mark": SYNTAX,
  "warn-fill": [...SYNTAX, "muted", "warn"],
};

/** Relative luminance, as WCAG 2 defines it. */
function luminance(rules: string, name: string): number {
  const hex = new RegExp(`--${name}: #(\\w{6});`).exec(rules)?.[1] ?? "";
  return [0.2126, 0.7152, 0.0722].reduce((sum, weight, i) => {
    const level = parseInt(hex.slice(2 * i, 2 * i + 2), 16) / 255;
    return sum + weight * (level <= 0.04045 ? level / 12.92 : ((level + 0.055) / 1.055) ** 2.4);
  }, 0);
}

const [light = "", dark = "", framed = ""] = styles.split('[data-theme="dark"]');

test.each(Object.entries({ light, dark, "framed dark": framed + dark }))("text in the %s theme has a contrast of 4.5 or more", (_, rules) => {
  const tooFaint = Object.entries(TEXT_ON).flatMap(([ground, inks]) =>
    inks.flatMap((ink) => {
      const levels = [luminance(rules, ground) + 0.05, luminance(rules, ink) + 0.05];
      return Math.max(...levels) / Math.min(...levels) >= 4.5 ? [] : [`${ink} on ${ground}`];
    }),
  );
  expect(tooFaint).toEqual([]);
});
