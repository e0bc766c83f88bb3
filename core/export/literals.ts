import { codecs, isFloat, laneValue } from '../data/scalar';
import type { Value } from '../expr/value';
import type { ScalarName } from '../types/cl-type';
import type { Varying } from './varying';

/** The shortest text that gives the same value of that type. Not for NaN or an infinity. */
function decimal(value: Value, scalar: ScalarName): string {
  if (!isFloat(scalar)) return String(BigInt(value));
  const text = Object.is(value, -0) ? '-0' : String(laneValue(value, scalar));
  return /[.e]/.test(text) ? text : `${text}.0`;
}

export function cNumber(value: Value, scalar: Varying['scalar']): string {
  if (scalar === 'size') return String(value);
  if (scalar === 'half') {
    const view = new DataView(new ArrayBuffer(2));
    codecs.half.write(view, 0, value);
    return `0x${view.getUint16(0, true).toString(16)} /* ${laneValue(value, scalar)} */`;
  }
  if (typeof value === 'number' && !Number.isFinite(value))
    return Number.isNaN(value) ? 'NAN' : `${value < 0 ? '-' : ''}INFINITY`;
  if (value === -(2n ** 63n)) return 'CL_LONG_MIN';
  return decimal(value, scalar) + (scalar === 'float' ? 'f' : scalar === 'ulong' ? 'u' : '');
}

export function pythonNumber(value: Value, scalar: Varying['scalar']): string {
  if (scalar === 'size') return String(value);
  if (typeof value === 'number' && !Number.isFinite(value))
    return Number.isNaN(value) ? 'np.nan' : `${value < 0 ? '-' : ''}np.inf`;
  return decimal(value, scalar);
}

/** Plain ASCII. Question marks are escaped, since two of them may begin a trigraph. */
export function cString(text: string): string {
  const pieces = Array.from(new TextEncoder().encode(text), (byte) => {
    const character = String.fromCharCode(byte);
    if (character === '\n') return '\\n';
    if ('"\\?'.includes(character)) return `\\${character}`;
    return byte < 0x20 || byte > 0x7e ? `\\${byte.toString(8).padStart(3, '0')}` : character;
  });
  return `"${pieces.join('')}"`;
}

/** Every escape that JSON makes means the same in Python. */
export const pythonString = (text: string) => JSON.stringify(text);

/** The constant's name after `CL_`, for an order or a channel type as a pad may spell it. */
export const imageConstant = (name: string) =>
  name
    .toUpperCase()
    .replace(/^CL_/, '')
    .replace(/^S(?=RGBA$|BGRA$)/, 's');
