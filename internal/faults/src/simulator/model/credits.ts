import assert from 'node:assert/strict';
import type { Attempt } from './books.ts';
import type { Fact } from './rule-model.ts';
import { Timeline } from './timeline.ts';

interface Credit {
  agent: string;
  amount: number;
  expiresAt: number;
  revokedBy: number;
  /** The latest commit that added to it. A commit's draws come at its end, so they may have been made before that. */
  raisedIn: number;
  left: Timeline<number>;
}

/** Every top-up, and what the audit's draws leave of it. */
export class Credits {
  readonly #all = new Map<string, Credit>();
  /** The latest commit's draws, whose order can be judged only once it has ended. */
  #draws: [Fact, Credit][] = [];
  #latestTime = 0;

  /** The most that a call and the open ones can have. Of a credit that has ended, that is what was held at its end. */
  most(call: Fact, attempts: readonly Attempt[]): number {
    let most = 0;
    for (const credit of this.#of(call)) {
      let held = 0;
      for (const { admission, standing } of attempts) {
        const { state, amount, ending } = standing.now;
        if (isLive(credit, admission) && (state === 'open' || !isLive(credit, ending as Fact)))
          held += Math.max(amount, admission.amount);
      }
      most += Math.min(credit.left.now, isLive(credit, call) ? Infinity : held);
    }
    return most;
  }

  /** The least that a refusal can have seen. A clock that is put back need not revive a credit. */
  least(call: Fact): number {
    const latest = { ...call, at: Math.max(call.at, this.#latestTime) };
    const live = this.#of(call).filter((credit) => isLive(credit, latest));
    return live.reduce((sum, { left }) => sum - left.most(call, (amount) => -amount), 0);
  }

  follow(fact: Fact): void {
    const { type, event, agent } = fact;
    if (this.#draws[0]?.[0].commit !== fact.commit) this.#checkOrder();
    this.#latestTime = Math.max(this.#latestTime, fact.at);
    const name = `${agent} ${event.credit}`;
    const [credit, amount] = [this.#all.get(name), Number(event.amount)];
    if (type === 'top_up') {
      assert(credit === undefined, 'One purchase was credited twice.');
      for (const id of event.lapsed ?? []) {
        const lapsed = this.#all.get(`${agent} ${id}`) as Credit;
        assert(lapsed.left.now === 0 || !isLive(lapsed, fact), 'A credit was forgotten before it ended.');
        lapsed.left.set(fact, 0);
      }
      const left = new Timeline(0);
      left.set(fact, amount);
      this.#all.set(name, {
        agent,
        amount,
        expiresAt: event.expiresAt ?? Infinity,
        revokedBy: Infinity,
        raisedIn: fact.commit,
        left,
      });
    } else if (type === 'revoke' && credit) {
      credit.revokedBy = fact.number;
    } else if (type === 'draw') {
      assert(credit, 'A credit that nobody bought was spent.');
      credit.left.change(fact, (left) => left - amount);
      assert(credit.left.now >= 0 && credit.left.now <= credit.amount, 'A credit was overdrawn or overpaid.');
      if (amount < 0) credit.raisedIn = fact.commit;
      if (amount > 0 && isLive(credit, fact)) this.#draws.push([fact, credit]);
    }
  }

  #checkOrder(): void {
    for (const [draw, { expiresAt }] of this.#draws.splice(0)) {
      // A clock that is put back need not bring an expired credit to the front again.
      const latest = { ...draw, at: this.#latestTime };
      const sooner = this.#of(draw).filter((other) => other.expiresAt < expiresAt && isLive(other, latest));
      assert(
        sooner.every(({ left, raisedIn }) => left.now === 0 || raisedIn === draw.commit),
        'A credit was spent before one that expires sooner.',
      );
    }
  }

  #of({ agent }: Fact): Credit[] {
    return [...this.#all.values()].filter((credit) => credit.agent === agent);
  }
}

function isLive({ expiresAt, revokedBy }: Credit, { at, number }: Fact): boolean {
  return at < expiresAt && number < revokedBy;
}
