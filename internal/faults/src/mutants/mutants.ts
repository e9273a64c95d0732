/** A fault to plant in the engine: in one of its files, one piece of text is replaced with another. */
export type Mutant = readonly [file: string, right: string, wrong: string];

/** Faults that the simulator has to find, each named by what it does. */
export const MUTANTS: Readonly<Record<string, Mutant>> = {
  'a limit forgets its holds': ['rules/limit/funding.ts', 'held: counter.held(from)', 'held: 0n'],
  'a limit tolerates any unseen spend': ['rules/limit/check.ts', 'counter.tolerate(spare, span.from)', ''],
  'a rate limit frees a call that had no effect': [
    'operations/settle.ts',
    'const wasInVain = ',
    'const wasInVain = false && ',
  ],

  'a credit is never used up': [
    'rules/limit/stored-credits.ts',
    'units(credit.left) - signedUnits(spent)',
    'units(credit.left)',
  ],
  'a credit forgets its holds': ['rules/limit/credits.ts', 'unspent - units(held)', 'unspent'],
  'a credit tolerates any unseen draws': [
    'rules/limit/counter.ts',
    'atLeastZero(this.#weight) + weight',
    'atLeastZero(this.#weight)',
  ],
  'a credit outlives its expiry': ['rules/limit/credit-list.ts', '!revoked && expiresAt > now', '!revoked'],
  'a credit goes by age, not expiry': [
    'rules/limit/credit-list.ts',
    'credit].sort(bySoonestExpiry)',
    'credit]',
  ],
  'a credit is given for each delivery': [
    'operations/change-limit.ts',
    'const earlier = txn.get<Receipt>(key)',
    'const earlier = undefined',
  ],
  'a lookup may give a period that is over': ['rules/limit/lookup.ts', 'if (end <= now)', 'if (false)'],

  'a week starts on Sunday': ['rules/limit/window.ts', '(wall.getUTCDay() + 6) % 7', 'wall.getUTCDay()'],
  'a period ignores its time zone': [
    'rules/limit/window.ts',
    'firstInstant(wallStart(step), timeZone)',
    'wallStart(step)',
  ],
  'a month ignores its anchor': ['rules/limit/window.ts', 'Math.min(anchorDay, lastDay)', '1'],
  'a call settles into the next period': [
    'rules/limit/claim.ts',
    'Math.min(ending.at, claim.until ?? Infinity)',
    'ending.at',
  ],

  'a cap allows one call too many': [
    'rules/concurrency/slots.ts',
    'live + promised < max',
    'live + promised <= max',
  ],
  'a cap tolerates any unseen calls': ['rules/concurrency/slots.ts', 'max - 1 - live - lapsed', 'Infinity'],
  'a slot is not renewed': [
    'rules/concurrency/type.ts',
    'txn.draft(claim.key, Slots).take(attempt, leaseEnd)',
    '',
  ],
  'a timeout frees a slot': ['rules/concurrency/type.ts', 'if (!stillRunning)', ''],
  'a slot is kept after its call': ['rules/concurrency/type.ts', 'if (!stillRunning)', 'if (false)'],

  'a loop rule allows one repeat too many': [
    'rules/loop/type.ts',
    'times >= maxRepeats',
    'times > maxRepeats',
  ],
  'a loop rule counts no retries': ['rules/loop/state.ts', 'next.retries++', ';'],
  'a changed answer is a repeat': ['rules/loop/state.ts', "answer === previous && given !== ''", 'true'],
  'each refusal of a turn counts': ['rules/loop/state.ts', '!sharesTurn(tried, state.refusedAt)', 'true'],
  'an admission does not end a row of refusals': ['rules/loop/state.ts', 'refusals: 0, ', ''],
  'a loop cap counts paused calls': ['admission/hearing.ts', 'wasStopped(attempt) ||', ''],

  'a breaker opens one outage late': ['rules/breaker.ts', 'failures < opensAt', 'failures <= opensAt'],
  'a breaker tolerates any unseen outages': ['rules/breaker.ts', 'opensAt - 1 - failures', 'Infinity'],
  'a success does not end a row of outages': ['rules/breaker.ts', '{ ...state, failures: 0 }', 'state'],
  'every call may probe': ['rules/breaker.ts', 'txn.now + probeMs', 'txn.now'],

  'a sub-agent has labels of its own': ['labels.ts', 'rootJob ?? job', 'job'],
  'a refused read labels its job': ['labels.ts', "typeof attempt === 'string'", 'true'],
  'an older version misses a renamed label': [
    'tool.ts',
    '...names.earlierLabels((label) => reads.includes(label))',
    '',
  ],

  'a renamed rule starts from nothing': ['recorded/names.ts', 'this.#rules.get(id) ?? id', 'id'],
  'a renamed tool forgets its keys': [
    'recorded/names.ts',
    'const pair = this.#findPair(name)',
    'const pair = undefined',
  ],
  'a rename needs no was': [
    'recorded/tool-succession.ts',
    'gone.find((one) => mayBeOneTool(one, tool))',
    'undefined',
  ],
  'an edit of max starts a new count': [
    'rules/limit/limit.ts',
    ':${this.meter}`',
    ':${this.meter}${rule.max}`',
  ],
  'spend is dropped as it leaves the window': [
    'rules/limit/history.ts',
    'const { length } = times;',
    'this.remove(0, this.since(0) - this.since(exactFrom)); const { length } = times;',
  ],
};
