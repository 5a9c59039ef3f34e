import type { Call } from "../../call.ts";
import type { Declaration } from "../../hooks.ts";
import type { Document } from "../../text/document.ts";

/** The declarations of a batch's files. Each file is outlined at most once. */
export class Outlines {
  readonly #call: Call;
  readonly #outlines = new Map<Document, Promise<Declaration[] | undefined> | undefined>();

  constructor(call: Call) {
    this.#call = call;
  }

  /** A file's declarations, or `undefined` if its language is unknown. */
  async of(document: Document): Promise<Declaration[] | undefined> {
    if (!this.#outlines.has(document)) {
      this.#outlines.set(document, this.#call.outliner?.(document, this.#call.signal));
    }
    return await this.#outlines.get(document);
  }

  /** The same for an edit by anchors, which must also work in a file that cannot be outlined. */
  async orNone(document: Document): Promise<Declaration[]> {
    const declarations = await this.of(document).catch(() => this.#call.signal?.throwIfAborted());
    return declarations || [];
  }
}
