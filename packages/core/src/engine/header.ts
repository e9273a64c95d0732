export { HEADER_KEY } from '../stores/store.ts';

/** Why no call is admitted until someone accepts a loss of data. */
export interface Stop {
  /** The ids of the losses that wait for that. */
  losses: string[];
  message: string;
}

/** What a store says of itself. */
export interface Header {
  /** Made when the store is first used, so that another store, or this one made again, has another. */
  id: string;
  format: number;
  /** While the format is being raised: how many steps are done, and the last page of the log that is. */
  progress?: { steps: number; seq: number } | undefined;
  stop?: Stop | undefined;
  /** When someone last accepted the store as it stood. */
  acceptedAt?: number | undefined;
}
