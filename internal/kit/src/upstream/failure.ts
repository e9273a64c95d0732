const MESSAGES = {
  unreachable: 'The server cannot be reached.',
  timeout: 'The server did not answer in time.',
  too_large: "The server's reply is larger than the limit.",
  compressed: 'The server compressed its reply, though it was asked not to.',
  broken: 'The connection to the server broke.',
} as const;

/** A request that got no whole reply. Its message never names the server's address, so a caller may read it. */
export class UpstreamFailure extends Error {
  /** Only `unreachable` proves that the request was never written. */
  readonly reason: keyof typeof MESSAGES;
  /** Set if the server had taken the request. It hides the code of the cause, which a policy's `noEffect` may list. */
  readonly code: 'reply_lost' | undefined;

  constructor(reason: keyof typeof MESSAGES, cause?: unknown, wasTaken: boolean = false) {
    const doubt = reason === 'unreachable' ? '' : ' Whether the request had its effect is unknown.';
    super(MESSAGES[reason] + doubt, { cause });
    this.reason = reason;
    this.code = wasTaken ? 'reply_lost' : undefined;
  }
}
