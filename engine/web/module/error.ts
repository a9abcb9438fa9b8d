import type { Report } from "./types.js";

/** `crashed` means that the engine itself has failed, and its bank or player must be opened again. */
export type ErrorKind = "needs-key" | "wrong-key" | "too-large" | "crashed" | "other";

/** Why a call failed. The message is a clause that names the cause, but not the bank's file. */
export class FsbplayError extends Error {
  override readonly name = "FsbplayError";

  constructor(
    message: string,
    readonly kind: ErrorKind = "other",
    /** The verdict on a file that is a bank, but too damaged to open. */
    readonly report: Report | null = null,
  ) {
    super(message);
  }
}
