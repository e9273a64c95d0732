/** A client's cancel of one call, or its leaving. */
export class ClientCancel {
  readonly #controller = new AbortController();
  /** Aborts at a cancel that is heeded. */
  readonly signal: AbortSignal = this.#controller.signal;
  /** False once the call runs on whatever its client does. The guard's signal then stays open for a pause. */
  isHeeded = true;
  isRequested = false;

  request(): void {
    this.isRequested = true;
    if (this.isHeeded) this.#controller.abort();
  }
}
