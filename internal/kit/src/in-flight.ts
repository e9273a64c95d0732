/**
 * What is under way, in place of a `Set`. A set that has grown old keeps each member that passes through it alive until
 * the next full garbage collection, and with it the member's whole request.
 */
export class InFlight<T> {
  readonly #members: T[] = [];

  add(member: T): void {
    this.#members.push(member);
  }

  delete(member: T): void {
    const at = this.#members.lastIndexOf(member);
    if (at >= 0) this.#members.splice(at, 1);
  }

  /** The members as they are now. */
  all(): T[] {
    return [...this.#members];
  }
}
