import { type Command, InvalidArgumentError } from 'commander';
import { addPeriodOptions } from './inputs.ts';

const DAY_MS = 86_400_000;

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
          command.setOptionValue(name, dayStart(text, timeZone));
    });
}

/** What a zone's clocks show at a time. Sweden writes dates as ISO 8601 does. */
export function clockIn(at: number, timeZone: string): string {
  return new Date(at).toLocaleString('sv-SE', { timeZone });
}

/** The first moment of a date, by the offset of the day before or the day after. Clocks may change at midnight. */
function dayStart(date: string, timeZone: string): number {
  const midnight = Date.parse(date);
  const shown = (at: number): number => Date.parse(`${clockIn(at, timeZone).replace(' ', 'T')}Z`);
  const starts = [midnight - DAY_MS, midnight + DAY_MS].map((at) => midnight - (shown(at) - at));
  return Math.min(...starts.filter((at) => shown(at) >= midnight));
}

function zone(name: string): string {
  try {
    clockIn(0, name);
    return name;
  } catch {
    throw new InvalidArgumentError('Use a name such as Europe/Paris.');
  }
}
