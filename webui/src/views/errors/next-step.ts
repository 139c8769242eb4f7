import type { Fix } from "../../protocol";

export type Action = "check" | "apply" | "copy" | "go-on";

export interface Offer {
  action: Action;
  label: string;
}

/** The fix to show until the user picks one: the applied one, else the one that got furthest. */
export function leadingFix(fixes: Fix[]): Fix | undefined {
  return (
    fixes.find(({ applied }) => applied) ??
    fixes.find(({ check }) => check.status === "verified") ??
    fixes.find(({ check }) => check.status === "progressed") ??
    fixes[0]
  );
}

/** The main action for a fix that is neither applied nor being checked, and the secondary one if any. */
export function offersFor(fix: Fix, canCheck: boolean): [Offer, Offer?] {
  const take = (label: string): Offer =>
    fix.can_apply ? { action: "apply", label } : { action: "copy", label: "Copy fix" };
  if (!canCheck || fix.check.status === "verified") return [take("Apply fix")];
  if (fix.check.status === "progressed") return [{ action: "go-on", label: "Go on" }, take("Apply fix")];
  if (fix.check.status === "failed") return [{ action: "check", label: "Check again" }, take("Apply anyway")];
  return [{ action: "check", label: "Check fix" }, take("Apply unchecked")];
}

/** "cell 2", or "cells 2, 4, 7". */
export function cellList(numbers: number[]): string {
  return `${numbers.length > 1 ? "cells" : "cell"} ${numbers.join(", ")}`;
}
