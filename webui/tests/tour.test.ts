import { afterEach, expect, test, vi } from "vitest";
import type { Status } from "../src/protocol";
import { stepsFor } from "../src/views/tour/steps";

function told(host: string | null, userAgent = "X11; Linux", layer: Status["layer"] = "bubblewrap"): string {
  vi.stubGlobal("navigator", { userAgent });
  return stepsFor({ host, layer }).map(({ text }) => text).join(" ");
}

afterEach(() => vi.unstubAllGlobals());

test("the tour names the keys of the editor and computer in use", () => {
  expect(told("Spyder")).toMatch(/F5.*Ctrl\+Alt\+Enter/);
  expect(told("JupyterLab", "Macintosh; Intel Mac OS X")).toMatch(/Shift\+Enter.*Cmd\+Option\+Enter/);
  expect(told(null)).not.toMatch(/F5|Enter|cursor|Tab/);
});

test("the tour promises a sandbox only where there is one", () => {
  expect(told("Spyder")).toContain("in a sandbox");
  expect(told("Spyder", "Windows NT", "guard")).not.toContain("sandbox");
});
