import { firstInstant, isTimeZone } from '@pawl/kit';
import { type Command, InvalidArgumentError } from 'commander';
import { addPeriodOptions } from './inputs.ts';

/** Adds `--since`, `--until` and `--time-zone`. A date with no time is then of that zone, so that a month is its month. */
export function addZonedPeriodOptions(command: Command): Command {
  const typed = new Map<string, string>();
  for (const name of ['since', 'until'])
    command.on(`option:${name}`, (text: string) => typed.set(name, text));
  return addPeriodOptions(command)
    .option('--time-zone <name>', 'of dates and periods, such as Europe/Paris; the default is UTC', zone)
    .hook('preAction', () => {
      const { timeZone } = command.opts<{ timeZone?: string }>();
      for (const [name, text] of typed)
        if (timeZone && /^\d{4}-\d\d-\d\d$/.test(text))
          command.setOptionValue(name, firstInstant(Date.parse(text), timeZone));
    });
}

/** What a zone's clocks show at a time. Sweden writes dates as ISO 8601 does. */
export function clockIn(at: number, timeZone: string): string {
  return new Date(at).toLocaleString('sv-SE', { timeZone });
}

function zone(name: string): string {
  if (isTimeZone(name)) return name;
  throw new InvalidArgumentError('Use a name such as Europe/Paris.');
}
