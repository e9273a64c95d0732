import { execFile } from 'node:child_process';
import { realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { program } from './programs.ts';
import { dataFolder, freePort, type Server, startServer, unprivileged } from './server-process.ts';

/** The path of one of Postgres's programs. */
export function postgresProgram(name: string): string {
  return join(dirname(realpathSync(program('initdb'))), name);
}

/** Starts a private Postgres with its default durability. `settings` are server parameters. */
export async function startPostgres(settings: Record<string, string> = {}): Promise<Server> {
  const folder = dataFolder('postgres');
  const initArgs = [
    '--pgdata',
    'data',
    '--username',
    'postgres',
    '--auth',
    'trust',
    '--encoding',
    'UTF8',
    '--no-locale',
    '--no-sync',
  ];
  await promisify(execFile)(postgresProgram('initdb'), initArgs, { ...unprivileged, cwd: folder });
  return serve(folder, settings);
}

/** Starts a standby that streams from the server at `url`. */
export async function startStandby(url: string): Promise<Server> {
  const folder = dataFolder('postgres');
  const args = [
    '--dbname',
    url,
    '--pgdata',
    'data',
    '--write-recovery-conf',
    '--checkpoint',
    'fast',
    '--no-sync',
  ];
  await promisify(execFile)(postgresProgram('pg_basebackup'), args, { ...unprivileged, cwd: folder });
  return serve(folder, {});
}

async function serve(folder: string, settings: Record<string, string>): Promise<Server> {
  const port = await freePort();
  const parameters = {
    listen_addresses: '127.0.0.1',
    port,
    unix_socket_directories: '',
    max_connections: 300,
    ...settings,
  };
  return startServer({
    url: `postgres://postgres@127.0.0.1:${port}/postgres`,
    port,
    folder,
    command: postgresProgram('postgres'),
    args: [
      '-D',
      'data',
      ...Object.entries(parameters).flatMap(([name, value]) => ['-c', `${name}=${value}`]),
    ],
    options: unprivileged,
    ready: /ready to accept (?:read-only )?connections/,
    crashSignal: 'SIGQUIT',
  });
}

/** Runs SQL on a connection of its own, and gives the rows. */
export async function postgresQuery(url: string, sql: string): Promise<Record<string, unknown>[]> {
  const { Client } = await import('pg');
  const client = new Client({ connectionString: url });
  // A server that goes away fails the query too.
  await client.on('error', () => {}).connect();
  try {
    return (await client.query(sql)).rows;
  } finally {
    await client.end();
  }
}
