// What Pawl's gateways share. Each inlines it when it is built, with these parts of the core, so none of it is public.
export * as field from '../../../packages/core/src/policy/fields.ts';
export {
  ambiguityOf,
  formatAmount,
  parseAmount,
  signedUnits,
  units,
} from '../../../packages/core/src/values/amount.ts';
export { encodeCanonical } from '../../../packages/core/src/values/codec.ts';
export { hashOf } from '../../../packages/core/src/values/hash.ts';
export { firstInstant, isTimeZone } from '../../../packages/core/src/values/local-time.ts';
export { sleep, within } from '../../../packages/core/src/values/waiting.ts';
export { count } from '../../../packages/core/src/values/words.ts';
export { type ExactJson, parseJson, readJson, writeJson } from './exact-json.ts';
export { InFlight } from './in-flight.ts';
export { type Fields, fieldsOf, isFields, looseName, tryParse } from './json.ts';
