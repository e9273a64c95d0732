import type { IncomingHttpHeaders } from 'node:http';

/** HTTP headers by their names in lower case. */
export type HeaderMap = Record<string, string | string[] | undefined>;

const HOP_BY_HOP = ['connection', 'keep-alive', 'te', 'trailer', 'transfer-encoding', 'upgrade'];

const NOT_FORWARDED: ReadonlySet<string> = new Set([
  ...HOP_BY_HOP,
  'host',
  'expect',
  'content-length',
  'content-encoding',
  // A proxy has to be able to read every reply, whole.
  'accept-encoding',
  'if-none-match',
  'if-modified-since',
  'range',
]);

/** Headers with which a server may be told to run another method or path than the one that was judged. */
const REROUTING = /^(?:proxy-|forwarded$|x-forwarded-|x-(?:http-)?method|x-original-ur|x-rewrite-url)/;

/** Those that name the upstream's own address stay behind too. */
const NOT_RELAYED: ReadonlySet<string> = new Set([...HOP_BY_HOP, 'location', 'content-location', 'alt-svc']);

const COMPRESSION = /\b(?:gzip|deflate|br|zstd|compress)\b/i;

/** Whether the body that comes with some headers is compressed. */
export function isCompressed(headers: HeaderMap): boolean {
  return COMPRESSION.test(String(headers['content-encoding']));
}

/** A caller's headers for the upstream. Credentials that were meant for the proxy stop here. */
export function forwarded(headers: IncomingHttpHeaders, identified: boolean): HeaderMap {
  const kept: HeaderMap = {};
  const carrier = headers.authorization === undefined ? 'x-api-key' : 'authorization';
  for (const name in headers) {
    const isCredential = identified && (name === carrier || name === 'cookie');
    if (!isCredential && !NOT_FORWARDED.has(name) && !REROUTING.test(name)) kept[name] = headers[name];
  }
  // The body is written anew in UTF-8, whatever charset the caller claimed.
  kept['content-type'] &&= headers['content-type']?.split(';')[0];
  return kept;
}

/** An upstream's headers for the caller. */
export function relayed(headers: HeaderMap): HeaderMap {
  const kept: HeaderMap = {};
  for (const name in headers) if (!NOT_RELAYED.has(name)) kept[name] = headers[name];
  return kept;
}
