import { type Detector, detector } from './detector.ts';
import { PASSWORDS } from './passwords.ts';
import { phone } from './phone.ts';

/** The kinds of personal data and secrets that Pawl finds by itself. */
export const DETECTORS = ['email', 'phone', 'card', 'iban', 'ssn', 'secret'] as const;

const LOCAL_PART = /(?<=((?!(?<=\\)[nrt])[\p{L}\p{N}_][\p{L}\p{N}._%+'-]{0,63}))@/uy;
const DOMAIN = /@(?:[\p{L}\p{N}-]{1,63}\.){1,8}\p{L}{2,24}/uy;
// A picture's scale, as in logo@2x.png, or a package's version.
const NOT_A_DOMAIN = /^@(?:\dx\.(?:png|jpe?g|gif|svg|webp)$|v?\d+\.\d+\.)/;

// A login at a host, as in git@host:path or ssh://deploy@host. Other names with a colon are as often `email:password`.
const LOGIN =
  /(?<=(?<![\w.+-])(?:git|hg))@[\w.-]{1,253}:\S|(?<=\b(?:ssh|sftp|git|rsync):\/\/[\w.-]{1,64})@|@[\w.-]{1,253}:(?:[~/]|[\w./-]{1,256}\.git\b)/y;

const email: Detector = (text, found) => {
  for (let at = text.indexOf('@'); at >= 0; at = text.indexOf('@', at + 1)) {
    DOMAIN.lastIndex = LOCAL_PART.lastIndex = LOGIN.lastIndex = at;
    const domain = DOMAIN.exec(text)?.[0];
    if (domain === undefined || NOT_A_DOMAIN.test(domain) || LOGIN.test(text)) continue;
    const local = LOCAL_PART.exec(text)?.[1];
    if (local !== undefined && found(at - local.length, at + domain.length)) return;
  }
};

/** Each network's prefixes, at its own lengths. */
const NETWORKS = {
  visa: /4\d{12}(?:\d{3}){0,2}/,
  mastercard: /(?:5[1-5]|2[2-7])\d{14}/,
  americanExpress: /3[47]\d{13}/,
  dinersAndHipercard: /3[0689]\d{12,17}/,
  jcb: /(?:35|31|33)\d{14,17}|(?:1800|2131)\d{11}/,
  mir: /220[0-5]\d{12,15}/,
  maestro: /(?:5018|5020|5038|5[6-8]\d\d|6304|6390|6759|676\d|0604)\d{8,15}/,
  discoverUnionPayRuPayEloVerve: /(?:50|6\d|8[12])\d{14,17}/,
  troyHumoUzcardNapas: /(?:9792|9860|8600|9704)\d{12}/,
  uatp: /1(?!000)[0-4]\d{13}/,
};
const ISSUED = new RegExp(
  `^(?:${Object.values(NETWORKS)
    .map(({ source }) => source)
    .join('|')})$`,
);

function isCard(candidate: string): boolean {
  const digits = candidate.replace(/\D/g, '');
  if (!ISSUED.test(digits)) return false;
  let luhn = 0;
  let barcode = 0;
  for (let index = 0; index < digits.length; index++) {
    const digit = digits.charCodeAt(digits.length - 1 - index) - 48;
    luhn += index % 2 === 0 ? digit : ((digit * 2) % 10) + (digit > 4 ? 1 : 0);
    barcode += index % 2 === 0 ? digit : digit * 3;
  }
  // Thirteen digits with a product's check digit are far more often a product than a card.
  return luhn % 10 === 0 && !(digits.length === 13 && barcode % 10 === 0);
}

const GAP = String.raw`(?:[\s.+\u2010-\u2015-]| - |  )`;

// The rest of a card of twelve digits, unless it is a part of a UUID.
const TWELVE = String.raw`(?<![\dA-Fa-f]{4}-.{4})(?:\d{8}|(?:${GAP}\d{4}){2})`;

const card = detector(
  new RegExp(
    String.raw`\d{4}(?<!\d\.?.{4})(?:\d{9,15}|${GAP}\d{6}${GAP}\d{4,5}|${GAP}\d{5}${GAP}\d{6}|(?:${GAP}\d{4}){2}${GAP}\d{1,4}(?:${GAP}\d{3})?|${TWELVE})(?![A-Za-z0-9])`,
    'g',
  ),
  (match) => {
    if (isCard(match)) return match.length;
    // The three digits after a grouped number may be its tail, or its security code.
    const withoutCode = match.replace(/\D+\d{3}$/, '');
    return withoutCode !== match && isCard(withoutCode) ? withoutCode.length : 0;
  },
);

const IBAN_COUNTRIES: Record<number, string> = {
  15: 'NO',
  16: 'BE',
  18: 'DK FI FK FO GL NL SD',
  19: 'MK SI',
  20: 'AT BA EE KZ LT LU MN XK',
  21: 'CH HR LI LV',
  22: 'BG BH CR DE GB GE IE ME RS VA',
  23: 'AE GI IL IQ OM SO TL',
  24: 'AD CZ ES MD PK RO SA SE SK TN VG',
  25: 'LY PT ST',
  26: 'IS TR',
  27: 'BI DJ FR GR IT MC MR SM',
  28: 'AL AZ BY CY DO GT HN HU LB NI PL SV',
  29: 'BR EG PS QA UA',
  30: 'JO KW MU YE',
  31: 'MT SC',
  32: 'LC',
  33: 'RU',
};
const IBAN_LENGTH = new Map(
  Object.entries(IBAN_COUNTRIES).flatMap(([length, codes]) =>
    codes.split(' ').map((code) => [code, Number(length)]),
  ),
);

const iban = detector(/[A-Za-z]{2}\d\d(?<!\d.{4})(?:[ +-]?[A-Za-z0-9]){11,30}/g, (match) => {
  const length = IBAN_LENGTH.get(match.slice(0, 2).toUpperCase());
  if (length === undefined) return 0;
  let compact = '';
  let end = 0;
  for (; end < match.length && compact.length < length; end++) {
    const character = match.charAt(end);
    // Dashes that do not make groups of four belong to something else, such as a UUID.
    if (character === '-' && compact.length % 4 !== 0) return 0;
    if (!' +-'.includes(character)) compact += character;
  }
  const written = match.slice(0, end);
  if (compact.length !== length || /[A-Za-z0-9]/.test(match.charAt(end))) return 0;
  if (written.includes('-') && /[A-Za-z0-9]{5}/.test(written)) return 0;
  let remainder = 0;
  for (const character of compact.slice(4) + compact.slice(0, 4)) {
    const value = Number.parseInt(character, 36);
    remainder = (remainder * (value > 9 ? 100 : 10) + value) % 97;
  }
  return remainder === 1 ? end : 0;
});

const ssn = detector(/\d{3}(?<!\d-?.{3})([ -])\d\d\1\d{4}(?!\w|-\d)/g, (match) =>
  /^(?:000|666|9)|^.{4}00|0000$/.test(match) ? 0 : match.length,
);

const key = detector(
  new RegExp(
    [
      String.raw`(?:[sr]k_(?:live|test)_|whsec_|gh[pousr]_|github_pat_|glpat-|xox[abeprs]-|AIza)[\w-]{20,512}`,
      // Slugs and variables start like these too, but have no long run of letters and digits.
      String.raw`(?:npm|hf)_[A-Za-z0-9]{30,512}`,
      String.raw`sk-(?:(?:proj|svcacct|admin|ant-[a-z]{3,5}\d\d)-[\w-]{20}|(?:[a-z\d]{1,8}-){0,2}[A-Za-z0-9]{20})[\w-]{0,512}`,
      String.raw`(?:AKIA|ASIA)[A-Z0-9]{16}\b`,
      String.raw`eyJ(?<![\w-]{2}.{3})[\w-]{8,512}\.eyJ[\w-]{8,8192}\.[\w-]{0,1024}`,
      String.raw`-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----(?:[^-]|-[^-]){0,8192}`,
    ].join('|'),
    'g',
  ),
  (match) => match.length,
);

const secret: Detector = (text, found) => {
  let isOver = false;
  for (const detect of [key, ...PASSWORDS])
    if (!isOver) detect(text, (...place) => (isOver = found(...place)));
};

/** The detectors that a policy can name. */
export const BUILT_IN: Record<(typeof DETECTORS)[number], Detector> = {
  email,
  phone,
  card,
  iban,
  ssn,
  secret,
};
