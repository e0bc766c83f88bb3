import type { TuneRequest } from '../contract/measure';
import { Refusal } from '../outcome';

const secondsIn: Record<string, number> = { s: 1, m: 60, min: 60, h: 3600 };

/** `200` is a count of configurations, and `90s`, `5m` or `1h` a time. A comma joins one of each. */
export function parseBudget(text: string): NonNullable<TuneRequest['budget']> {
  const budget: TuneRequest['budget'] = {};
  for (const part of text.split(',').filter((each) => each.trim())) {
    const [, digits, unit] = /^\s*(\d+(?:\.\d+)?)\s*(s|m|min|h)?\s*$/.exec(part) ?? [];
    const [key, amount] = unit
      ? (['seconds', Number(digits) * (secondsIn[unit] ?? 1)] as const)
      : (['count', Number(digits)] as const);
    if (!(amount > 0 && amount < Infinity) || (!unit && !Number.isInteger(amount)) || key in budget) {
      throw new Refusal(
        `The budget "${text}" is unclear. Give a count such as 200, a time such as 90s, 5m or 1h, or one of each.`,
      );
    }
    budget[key] = amount;
  }
  return budget;
}
