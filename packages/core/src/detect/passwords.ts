// A password has no shape of its own, so it is found by its place in a URL or a connection string. Only the password
// is a match, which leaves the rest of the address readable.
import type { Detector } from './detector.ts';

/** What ends a URL in prose, code or markup. */
const END = String.raw`\s"<>\\\x60`;
const USER = String.raw`[^${END}'/?#:[\]]{0,256}`;
/** An image's digest follows its tag as a host follows a password. */
const AT_HOST = String.raw`@(?!sha\d+:)[^${END}@]`;
/** A port, or what stands for one, with more after it. */
const PORT = String.raw`(?:\d{1,5}|port)[/?#,;|)\]']|[/']`;

/** Up to the last `@`, since people do not escape one. A name of its own is a token if it looks like one. */
const LOGIN = new RegExp(
  String.raw`(?:(${USER}):(?!${PORT})([^${END}/?#]{0,4096})|([\w-]{20,512}))${AT_HOST}`,
  'diy',
);
/** Nor do they escape `/`, `?` or `#`. After `git@host:`, those belong to a path. */
const LOGIN_WITH_SLASH = new RegExp(
  String.raw`([\w.-]{0,64}):(?!${PORT}|[$%{])([^${END}@]{1,128}?)(?<![/=])${AT_HOST}`,
  'diy',
);
const TOKEN = /^(?=.{0,511}\d)[\w-]{0,512}[A-Za-z0-9]{20}/;

/** A variable, a template's field or a mask, such as `${DB_PASS}`, `{{ token }}` or `****`. */
const PLACEHOLDER =
  /^(?:[$#%]?[{([].*[})\]]s?|[$#]?\{.*|%[sv]|%[A-Z_]+%|\$[A-Z_][A-Z_\d]*|\$\w*(?:pass|pwd|token|secret|key)[a-z_]*|(?:YOUR|your)[_-][\w-]+|[*•]+|x{3,}|X{3,}|\.{3}|…|)$/;

const inLogin: Detector = (text, found) => {
  for (let at = text.indexOf('://'); at >= 0; at = text.indexOf('://', at + 3)) {
    LOGIN.lastIndex = LOGIN_WITH_SLASH.lastIndex = at + 3;
    const match = LOGIN.exec(text) ?? LOGIN_WITH_SLASH.exec(text);
    if (!match?.indices) continue;
    const [, user, password = '', token] = match;
    const [, userAt, passwordAt, tokenAt] = match.indices;
    const nameAt = userAt ?? tokenAt;
    if (nameAt && TOKEN.test(user ?? token ?? '') && found(...nameAt)) return;
    if (passwordAt && !PLACEHOLDER.test(password) && found(...passwordAt)) return;
  }
};

const IN_QUERY = String.raw`[?&](?:amp;)?(?:(?:ssl)?password|passwd|client_secret|(?:access|refresh|auth)_?token|api[_-]?key)`;
/** Another field comes before it, as in `Server=db;`, `host=db `, `jdbc:sqlserver://db;` or `cache:6380,`. */
const AFTER_FIELD = String.raw`(?:(?:\b(?:server|host|source|database|dbname|uid|user(?:name| ?id)?|\w{7,12}name)=|://)[^\s"]{0,256}(?:; ?|(?<![,;]) )|\w:\d{2,5},(?:\w{1,32}=\w{1,32},){0,8})`;
const PARAMETER = new RegExp(
  String.raw`=(?<=(?:${IN_QUERY}|${AFTER_FIELD}(?:password|pwd|accountkey|sharedaccesskey))=)(?!=)(?:'([^'\s+][^'\n]{0,255})'(?=[;\s"]|$)|((?:(?!,\w{1,32}=)[^${END}'&;]){1,4096}))`,
  'dgi',
);
/** Go's `user:password@tcp(host)`, and Oracle's `jdbc:oracle:thin:user/password@host`. */
const IN_DRIVER_FORM = new RegExp(
  String.raw`@(?:(?=(?:tcp|unix)\()(?<=\w:([^${END}:]{1,128})@)(?<!:\[redacted:\w{1,64}\]@)|(?<=:(?:thin|oci8?):\w{1,128}/([^${END}@]{1,128})@))`,
  'dg',
);

/** A detector of the first group that each match has. */
function groupOf(pattern: RegExp): Detector {
  return (text, found) => {
    pattern.lastIndex = 0;
    for (let match = pattern.exec(text); match !== null; match = pattern.exec(text)) {
      const place = match.indices?.[1] ?? match.indices?.[2];
      if (place && !PLACEHOLDER.test(text.slice(...place)) && found(...place)) return;
    }
  };
}

/** Passwords and tokens in addresses. */
export const PASSWORDS: readonly Detector[] = [inLogin, groupOf(PARAMETER), groupOf(IN_DRIVER_FORM)];
