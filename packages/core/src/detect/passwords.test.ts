import { expect, test } from 'vitest';
import { Scanner } from './scanner.ts';

const scanner = new Scanner(['secret']);
const MARKER = '[redacted:secret]';
const TOKEN = '0a1b2c3d4e'.repeat(4);

test.each([
  ['postgres://user:§@host', 'pass'],
  ['https://user:§@host/repo.git', 'token'],
  ['POSTGRESQL+psycopg://app:§@db.example.com:5432/shop?sslmode=require', 'hunter2'],
  ['mongodb+srv://app:§@a.example.com:27017,b.example.com/shop', 'p%40ss%20w%2Frd'],
  ['redis://:§@[::1]:6379/0', '123456'],
  ['amqps://app:§@mq/vhost?by=ann@example.com', "p@s:s!$&'w(0)rd"],
  ['mysql://app:§@db/shop', 'wJal/K7MD+bPx#R?fi'],
  ['smtp://ann@example.com:§@mail.example.com:587', 'größer'],
  ['postgres://app:§@/shop?host=/run/postgresql', '$ecret1'],
  ['https://aws:§@packages.example.com/npm/', 'aB3-'.repeat(400)],
  ['https://§@errors.example.com/42', TOKEN],
  ['https://§:@api.example.com', TOKEN],
  ['jdbc:postgresql://db/shop?user=app&password=§&ssl=true', 'hunter2'],
  ['https://api.example.com/v1?api_key=§', TOKEN],
  ['https://api.example.com/v1?a=1&amp;access_token=§', TOKEN],
  ['jdbc:sqlserver://db:1433;password=§;user=sa', 'hunter2'],
  ['jdbc:oracle:thin:scott/§@db:1521:shop', 'tiger'],
  ['Server=db; User Id=sa; Password=§;', 'hunter2'],
  ['Driver={ODBC};Server=db;Uid=sa;Encrypt=yes;Pwd=§', 'hunter2'],
  ['AccountName=shop;AccountKey=§;EndpointSuffix=example.com', 'aB3+dE6/gH9k=='],
  ['cache.example.com:6380,password=§,ssl=True', 'hunter2='],
  ['host=db port=5432 user=app password=§ sslmode=require', 'hunter2'],
  ["host=db password='§' sslmode=require", 'two words'],
  ['app:§@tcp(db:3306)/shop', 'hunter2'],
])('%s loses its password, and nothing else', (form, password) => {
  const [address, redacted] = [form.replace('§', () => password), form.replace('§', MARKER)];
  for (const around of [
    (text) => text,
    (text) => `URL="${text}"\r\nPORT=80`,
    (text) => `Try ${text} again`,
  ]) {
    expect(scanner.redact(around(address))).toBe(around(redacted));
    expect(scanner.find(around(redacted))).toBeUndefined();
  }
  const json = JSON.stringify({ env: `A=1\n${address}\nB=2` }).replaceAll('/', '\\/');
  expect(JSON.parse(scanner.redact(json))).toEqual({ env: `A=1\n${redacted}\nB=2` });
  expect(scanner.find(encodeURIComponent(address))).toBe('secret');
  expect(scanner.find(Buffer.from(`The address is ${address}`).toString('base64'))).toBe('secret');
});

test.each([
  'https://example.com:8443/users/ann@example.com http://localhost:3000/@ann http://[::1]:80/a@b',
  'http://localhost:3000?to=ann@example.com http://localhost:3000,ann@example.com',
  '{"url":"http://localhost:3000","email":"ann@example.com"}',
  "['http://localhost:3000','ann@example.com'] 'postgres://app:'+password+'@db'",
  'http://host:port/users/ann@example.com http://localhost:${port}/users/ann@example.com',
  'ssh://git@example.com:22/a.git git+ssh://git@example.com:acme/widgets.git@v1 postgres://app@db ftp://ann:@host',
  'https://continuous-integration-user-2@example.com https://cdn.example.com/react@19.0.0/a:b@c',
  'docker://alpine:3.20@sha256:0a1b file://C:/Users/ann@example.com mailto:ann@example.com 12:30@home',
  'postgres://app:${DB_PASSWORD}@db redis://:$REDIS_PASS@cache https://ci:${{secrets.TOKEN}}@host',
  'mysql://{user}:{password}@db mysql://%s:%s@db mysql://a:%(password)s@db mysql://a:$password@db',
  'postgres://app:<password>@db postgres://app:****@db postgres://app:xxxxx@db %s:%s@tcp(%s)/shop',
  '/login?password=&next=1 /v1?api_key=${key} /v1?api_key={key} /v1?api_key=YOUR_API_KEY /list?page_token=abc /reset?has_password=true',
  'connect(host=host, user=user, password=password) if(a&&password==b){c=1;password=e.value}',
  'Set password=true in the form, or choose a password: any will do.',
])('%j has no password', (text) => {
  expect(scanner.find(text)).toBeUndefined();
});

// A quadratic scan of any of these would outlast the test many times over.
test.each(['a://a:', '://', 'a://a:@', ';password=', ' host=a pwd=*', '?password=*', '@tcp(', ':@'])(
  'a megabyte of %j hides no password after it',
  (unit) => {
    const text = `${unit.repeat(1e6 / unit.length)}\nredis://:hunter2@cache`;
    expect(scanner.redact(text).endsWith(`\nredis://:${MARKER}@cache`)).toBe(true);
  },
);
