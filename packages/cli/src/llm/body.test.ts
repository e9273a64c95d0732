import { expect, test } from 'vitest';
import { readJsonObject, withFields } from './body.ts';

const sent = (text, added = {}) =>
  Buffer.from(withFields(readJsonObject(Buffer.from(text)), added)).toString();

test.each([
  '{"model":"m","temperature":1.0,"seed":12345678901234567891}',
  '{ "model" : "m",\r\n "input": ["Say \\"a\\": 1, or b: 2", ": ", "é\\u00e9", {"a\\\\": {}}] }\n',
])('%j goes on as it came, before the fields that are added', (text) => {
  expect(sent(text)).toBe(text);
  expect(sent(text, { n: 1, o: {} })).toBe(`${text.trim().slice(0, -1)},"n":1,"o":{}}`);
});

test.each([
  ['{"n":9,"n":1.0}', '{"n":1.0}'],
  ['{"n" :9,"\\u006e"\n:1}', '{"n":1}'],
  ['{"a":[{"n\\\\":9,"n\\\\":1}]}', '{"a":[{"n\\\\":1}]}'],
  ['{"a":{"b":1},"a":":"}', '{"a":":"}'],
  ['{"__proto__":9,"__proto__":1}', '{"__proto__":1}'],
  ['\uFEFF{"n":1.0}\r\n', '{"n":1.0}'],
])('%j is written anew, with each name once', (text, written) => {
  expect(sent(text)).toBe(written);
});

test('a field that is set takes the place of the one that was sent', () => {
  expect(sent('{"n":null,"t":1.0}', { n: 1 })).toBe('{"n":1,"t":1.0}');
});

test.each([[[0x7b, 0x22, 0xff, 0x22, 0x3a, 0x31, 0x7d]], ['[]'], ['{']])('%j is no body', (bytes) => {
  expect(readJsonObject(Buffer.from(bytes))).toBeUndefined();
});
