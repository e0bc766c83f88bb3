import { Refusal } from '../outcome';
import type { PadNumber } from '../pad/schema';
import type { SourceInput } from '../source/input';
import { spell } from '../source/lex';
import { preprocess } from '../source/preprocess';

/** Refuses to tune a define that the source sets for itself, so that its values would all build the same code. */
export function requireTunable(name: string, values: readonly PadNumber[], units: readonly SourceInput[]): void {
  const [first, last] = [values[0], values.at(-1)];
  if (first === last) return;
  const preprocessWith = (value?: PadNumber) =>
    units.map((unit) => preprocess({ ...unit, defines: { ...unit.defines, [name]: String(value) } }));
  const withFirst = preprocessWith(first);
  const position = withFirst.flatMap(({ definitions }) => definitions).find((macro) => macro.name === name)?.position;
  if (!position) return;
  // A source may use the value before it defines the name again, or replace only some values.
  const codeOf = (results: typeof withFirst) => spell(results.flatMap(({ segments }) => segments.flat()));
  const withLast = preprocessWith(last);
  const isKept = !withLast.some(({ definitions }) => definitions.some((macro) => macro.name === name));
  if (isKept || codeOf(withFirst) !== codeOf(withLast)) return;
  throw new Refusal(
    `The source defines ${name} itself, which replaces every value that the tuner tries. Put that #define between "#ifndef ${name}" and "#endif".`,
    position,
  );
}
