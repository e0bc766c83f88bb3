/** What an integer argument is for. */
export type Role =
  'extent' | 'pitch' | 'offset' | 'increment' | 'flag' | 'small' | 'repeats' | 'groupSize' | 'groupCount' | 'other';

/** `srcRowPitch2` and `src_row_pitch` both give src, row, pitch. */
function wordsOf(name: string): string[] {
  return (name.match(/[A-Z]+(?![a-z])|[A-Z]?[a-z]+/g) ?? []).map((word) => word.toLowerCase());
}

const roleWords: [Role, RegExp][] = [
  ['flag', /^(is|do|use|has|flags?|enabled?|mode|transposed?|conjugate|rotated|inverse|normali[sz]e)$/],
  ['offset', /^(.*offset.?|offs?|ofs|start|begin|first|base|origin|pad|padding)$/],
  ['increment', /^(inc[a-z]?|increment|dilation|sign|sgn)$/],
  ['pitch', /^(.*pitch|.*stride|ld[a-z]?|step)$/],
  ['repeats', /^(n?iter(ation)?s?|maxiter|n?steps|passes|rounds)$/],
  ['small', /^(radius|rad|n?channels|components|per|cn|order|ksize|taps|halo|border|shift)$/],
  [
    'extent',
    /^([nmwh]|n[a-z]|num.*|.*(size|count|len|length|width|height|depth|rows|cols)|columns|dims?|elements|total|end)$/,
  ],
];

export function roleByName(name: string): Role | undefined {
  // Tensor libraries write `nb1` for the bytes from one row to the next, and `ne1` for the count of rows.
  if (/^nb\d+$/.test(name)) return 'pitch';
  const words = wordsOf(name);
  const joined = words.join('');
  if (/^(block|tile|local|group|workgroup|wg)(size|dim)$/.test(joined)) return 'groupSize';
  if (/^(griddim|(n|num)(blocks|groups))$/.test(joined)) return 'groupCount';
  const role = roleWords.find(([, pattern]) => words.some((word) => pattern.test(word)))?.[0];
  const isOfFilter = words.some((word) => /^(filter|mask|kernel|window|win)$/.test(word));
  return role === 'extent' && isOfFilter ? 'small' : role;
}

export function soundsLikeOutput(name: string): boolean {
  return wordsOf(name).some((word) => /^(out|output|dst|dest|destination|results?|odata)$/.test(word));
}

const realsByWord: [RegExp, number][] = [
  [/^(eps|epsilon|tol|tolerance)$/, 0.001],
  [/^(d[txyz]|timestep)$/, 0.01],
  [/^(.*min|mini(mum)?|lo|low|lower|.*offset|start|black)$/, 0],
  [/^(.*max|maxi(mum)?|hi|high|upper|end|white)$/, 1],
  [/^(thresh(old)?|cutoff|colou?r|beta|opacity|ratio|mix|rate|damping)$/, 0.5],
];

export function realByName(name: string): number | undefined {
  if (/^[xyz]_?0$/.test(name)) return 0;
  const words = wordsOf(name);
  return realsByWord.find(([pattern]) => words.some((word) => pattern.test(word)))?.[1];
}

export const soundsVertical = (name: string): boolean =>
  wordsOf(name).some((word) => /^(h|ny|height|n?rows)$/.test(word));
