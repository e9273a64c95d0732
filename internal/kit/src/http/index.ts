// What Pawl's own servers share of HTTP.
export { closeSignal } from './close-signal.ts';
export { drainOrCut } from './drain.ts';
export { forwarded, type HeaderMap, isCompressed, relayed } from './headers.ts';
export { HttpError, invalid } from './http-error.ts';
export { isFromThisMachine, isLoopback, listen, type Listener } from './listen.ts';
export { BodyTooLargeError, readBody } from './read-body.ts';
