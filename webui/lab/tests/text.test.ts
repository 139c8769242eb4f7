import { expect, test } from "vitest";
import { charactersBefore, hashOf, plainText, replacements } from "../src/text";

const PIECES = ["", "a", "🍵", "🍪", "\n", "a\n"];
const TEXTS = PIECES.flatMap((first) => PIECES.map((second) => first + second));

test.each([
  ["", "\n"],
  ["\uFEFF", "\r\n"],
  ["", "\r"],
])("every edit of a source with the mark %j and the line end %j gives the wanted text", (bom, lineEnd) => {
  const spelled = (text: string) => bom + text.replaceAll("\n", lineEnd);
  for (const middle of TEXTS) {
    const lines = `first\n${middle}`.split(/(?<=\n)/);
    for (let start = 0; start <= lines.length; start++) {
      for (let end = start; end <= lines.length; end++) {
        for (const text of PIECES) {
          let source = spelled(lines.join(""));
          for (const one of replacements(source, [{ start, end, text }])) {
            expect(plainText(source.slice(0, one.start) + one.text)).not.toContain("\uFFFD"); // no pair was cut
            source = source.slice(0, one.start) + one.text + source.slice(one.end);
          }
          expect(source).toBe(spelled(lines.toSpliced(start, end - start, text).join("")));
        }
      }
    }
  }
});

test("only the characters that differ are replaced", () => {
  expect(replacements("a\nprint(totl)\n", [{ start: 1, end: 2, text: "print(total)\n" }])).toEqual([
    { start: 11, end: 11, text: "a" },
  ]);
});

test("hashes and positions are those of the protocol's text", () => {
  expect(hashOf("\uFEFFabc")).toBe("ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
  expect(hashOf("a\r\nb")).toBe(hashOf("a\nb"));
  expect(charactersBefore("🍵\r\nab", 4)).toBe(3);
});
