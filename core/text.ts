import { closest, distance } from 'fastest-levenshtein';

export const splitLines = (text: string) => text.split(/\r\n|\r|\n/);

/** The line and character, from 1, of an index into a string. */
export function positionAt(text: string, index: number): { line: number; column: number } {
  const lines = splitLines(text.slice(0, index));
  return { line: lines.length, column: Array.from(lines.at(-1) ?? '').length + 1 };
}

/** The known name that a misspelt one most likely stands for. */
export function nearestName(name: string, known: readonly string[]): string | undefined {
  if (known.length === 0 || name.length > 200) return undefined;
  const nearest = known.find((other) => other.toLowerCase() === name.toLowerCase()) ?? closest(name, known);
  return distance(name.toLowerCase(), nearest.toLowerCase()) <= Math.max(2, name.length / 2) ? nearest : undefined;
}

/** A sentence that offers the choices for a name that matched none. */
export function offerChoices(name: string, known: readonly string[]): string {
  if (known.length === 0) return 'There are none.';
  const nearest = known.length > 1 ? nearestName(name, known) : undefined;
  const listed = known.length > 40 ? [...known.slice(0, 40), '…'] : known;
  return `${nearest ? `Did you mean "${nearest}"? ` : ''}The choices are: ${listed.join(', ')}.`;
}

/** A record's own entry, so that a user's name such as `constructor` finds nothing inherited. */
export const own = <T>(record: Record<string, T> | undefined, name: string): T | undefined =>
  record && Object.hasOwn(record, name) ? record[name] : undefined;

export const isIdentifier = (name: string) => /^[\p{L}_$][\p{L}\p{N}_$]*$/u.test(name);
