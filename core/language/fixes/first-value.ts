// A first value for a macro that a host program would have defined, for the user to change.
import { distance } from 'fastest-levenshtein';
import { swizzleLanes } from '../../source/check/types';
import { builtInTypeNames, integerWords, qualifierWords, specifierWords, syntaxWords } from '../../source/keywords';
import type { UnitModel } from '../../source/model';
import { type Role, usesOfType } from './missing-names';

/** Words of C++, CUDA, Metal and the shading languages. Defining one would only hide what the code is. */
const foreignWords = new Set(
  `asm auto class template typename namespace using constexpr decltype operator new delete this nullptr public protected
  virtual friend mutable explicit string std uniform varying layout in out inout shared device thread threadgroup let var
  threadIdx blockIdx blockDim gridDim warpSize FILE`.split(/\s+/),
);

const keywords = [...syntaxWords, ...qualifierWords.keys(), ...specifierWords, ...integerWords, ...builtInTypeNames];
/** Mistyped, these read as a name that stands alone. */
const jumps = ['return', 'break', 'continue'];
const sorted = (word: string) => Array.from(word).sort().join('');

/** The keyword that a word is a slip for, as `kernal`, `flaot` and `retrun` are. */
export function keywordMeant(name: string, role: Role | undefined): string | undefined {
  if (role === 'value') return jumps.find((word) => sorted(word) === sorted(name) && distance(word, name) <= 2);
  if ((role !== 'type' && role !== 'modifier') || name.length < 3 || !/[a-z]{2}/.test(name)) return undefined;
  const typed = name.toLowerCase();
  const digits = (word: string) => word.replace(/\D/g, '');
  return keywords.find((word) => {
    // `floatN` and `int32` are names that people choose.
    if (digits(word) !== digits(typed) || (typed !== word && typed.startsWith(word))) return false;
    const edits = distance(typed, word);
    return edits === 0 || (edits === 1 && word.length > 3) || (edits === 2 && sorted(typed) === sorted(word));
  });
}

const sizedIntegers: Record<string, string> = { 8: 'char', 16: 'short', 32: 'int', 64: 'long' };

/** A built-in type that allows all that the code does with it. There is none for a struct or a pointer. */
function typeFor(unit: UnitModel, name: string): string | undefined {
  const { members, needsInteger, needsPointer } = usesOfType(unit, name);
  const [, sign = '', bits = ''] = /^_?(u?)(?:int|i|s)?(8|16|32|64)(?:_t)?$/i.exec(name) ?? [];
  const isInteger = needsInteger || /(?<!po)int|idx|index|size|key/i.test(name);
  const scalar = bits ? sign.toLowerCase() + sizedIntegers[bits] : isInteger ? 'int' : 'float';
  const named = bits ? 1 : Number(/(?<!\d)(2|3|4|8|16)(_t|_T)?$/.exec(name)?.[1] ?? 1);
  const width = [named, 2, 4, 8, 16].find((lanes) => [...members].every((member) => swizzleLanes(member, lanes)));
  return width && !needsPointer ? scalar + (width > 1 ? width : '') : undefined;
}

function valueFor(unit: UnitModel, name: string, role: Role): string | undefined {
  switch (role) {
    case 'modifier': {
      if (!/[A-Z_]/.test(name)) return undefined;
      const keyword = /global|local|constant|kernel/.exec(name.toLowerCase())?.[0];
      return keyword ? `__${keyword}` : '';
    }
    case 'type':
      return typeFor(unit, name);
    case 'value':
      return /block|tile|local|group|wg|size|dim|width|height|^n$/i.test(name) ? '16' : '1';
    default:
      return undefined;
  }
}

/** Nothing where no value could be what the author meant: for a missing function or variable, a slip or a foreign word. */
export function firstValue(unit: UnitModel, name: string, role: Role): Record<string, string> | undefined {
  if (foreignWords.has(name) || name.includes('$') || keywordMeant(name, role)) return undefined;
  if (role === 'call') return /CONVERT/.test(name) ? { [`${name}(x)`]: '(x)' } : undefined;
  const value = valueFor(unit, name, role);
  return value === undefined ? undefined : { [name]: value };
}
