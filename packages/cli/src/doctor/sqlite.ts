import { existsSync, statfsSync, statSync } from 'node:fs';
import { DatabaseSync } from 'node:sqlite';
import { fail, ok, type Results, warn } from './result.ts';

// Linux's numbers for kinds of file system: NFS, SMB, SMB2, CIFS and 9P; tmpfs and ramfs.
const REMOTE = [0x6969, 0x517b, 0xfe534d42, 0xff534d42, 0x01021997];
const IN_MEMORY = [0x01021994, 0x858458f6];
const LOW_SPACE_BYTES = 100 * 1024 * 1024;

/** The state of a SQLite file and of the disk under it. */
export function checkSqlite(path: string): Results {
  if (!existsSync(path)) return {};
  const disk = statfsSync(path);
  const database = new DatabaseSync(path, { readOnly: true, timeout: 5000 });
  let integrity: unknown;
  try {
    integrity = database.prepare('pragma quick_check(1)').get()?.quick_check;
  } finally {
    database.close();
  }
  const results = {
    integrity:
      integrity !== 'ok' ? fail('The file is damaged. Restore it from a backup.') : ok('The file is sound.'),
    space:
      disk.bavail * disk.bsize < LOW_SPACE_BYTES
        ? warn('The disk has under 100 MB free. When it is full, every call is denied.')
        : ok('The disk has room.'),
  };
  if (process.platform !== 'linux') return results;
  return {
    ...results,
    locks: REMOTE.includes(disk.type)
      ? fail(
          'The file is on a network disk, where its locks do not hold. Move it to a local disk, or use Postgres.',
        )
      : ok('The disk is local.'),
    disk: IN_MEMORY.includes(disk.type)
      ? fail('The file is on a disk in memory, so a restart forgets spend and keys. Move it.')
      : ok('The disk outlasts a restart.'),
    access:
      (statSync(path).mode & 0o002) !== 0
        ? warn('Anyone on this machine can write the file, and so change a budget. Run chmod o-w on it.')
        : ok('Not everyone can write the file.'),
  };
}
