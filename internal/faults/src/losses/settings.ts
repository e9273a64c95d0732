import { postgresQuery } from '@pawl/test-servers';

/** The address of a Postgres, for sessions that have one setting of their own. */
export function withSetting(url: string, setting: string): string {
  return `${url}?options=${encodeURIComponent(`-c ${setting}`)}`;
}

/** Names the standbys that a Postgres's commits wait for, or with no names has them wait for none. */
export async function waitForStandbys(url: string, names: string): Promise<void> {
  await postgresQuery(url, `alter system set synchronous_standby_names = '${names}'`);
  await postgresQuery(url, 'select pg_reload_conf()');
  // Commits wait only once the checkpointer has read the setting.
  await postgresQuery(url, 'checkpoint');
}
