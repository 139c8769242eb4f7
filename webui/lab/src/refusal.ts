import { Notification } from "@jupyterlab/apputils";
import type { Problem } from "../../src/protocol";

/** A request that was not carried out. */
export class Refusal extends Error {
  readonly problem: Problem;

  constructor(code: "stale" | "unwritable" | "unavailable" | "failed", message: string, nextStep = "") {
    super(message);
    this.problem = { code, message, next_step: nextStep };
  }
}

export function problemOf(error: unknown): Problem {
  if (error instanceof Refusal) return error.problem;
  console.error(error);
  return new Refusal("failed", `JupyterLab's editor failed: ${String(error)}`).problem;
}

export function showProblem({ message, next_step }: Problem): void {
  Notification.warning(`Silkline: ${message} ${next_step}`.trim(), { autoClose: 15_000 });
}
