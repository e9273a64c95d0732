/** Where a contender keeps its data in one run. */
export interface Place {
  postgresUrl: string;
  redisUrl: string;
  folder: string;
  /** A schema, prefix or file name that no other run uses. */
  name: string;
}

/** How a contender calls, if it can. */
export interface Manner {
  /** A call's end is stored after its caller has gone on. */
  defers?: boolean | undefined;
  /** How long ago its calls seem to be made. */
  behindMs?: (() => number) | undefined;
}

/** One way to guard a call that spends 1 USD of an agent's daily budget. */
export interface Contender {
  /** Creates what the run needs. One process does this before the others start. */
  prepare(agents: readonly string[]): Promise<unknown>;
  /** Makes one call, and throws unless it ran. */
  call(agent: string, id: string): Promise<unknown>;
  /** Waits for what the last call left running. */
  finish?(): Promise<unknown>;
  /** What the ledger says was spent, with nothing still held. */
  total(agents: readonly string[]): Promise<number>;
  close(): Promise<unknown>;
}

/** A budget that no run reaches. */
export const CAP = 1_000_000_000;

export const DAY_SECONDS = 86_400;

/** The options of a pool whose connections last while the other contenders have their turns. */
export function poolFor(connectionString: string): { connectionString: string; idleTimeoutMillis: number } {
  return { connectionString, idleTimeoutMillis: 600_000 };
}

/** The tool's body. It takes no time, so that only the guard is measured. */
export async function refund(id: string): Promise<{ refundId: string; status: string }> {
  return { refundId: `re_${id}`, status: 'succeeded' };
}
