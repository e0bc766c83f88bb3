// Finds a file's directives without lexing its code, which may be a table of many megabytes.

/** A place where a file names another. Indices are into the file's text. */
export interface IncludeSite {
  start: number;
  end: number;
  directiveStart: number;
  /** What must come before a name that is put here, where the site covers more than the name. */
  prefix?: string;
  /** Missing where a macro makes the name. */
  name?: string;
}

export interface Directive {
  /** Such as `define`. */
  word: string;
  /** What follows the word, without comments and line continuations. */
  rest: string;
  sites: IncludeSite[];
}

/** Each makes a compiler open a file. */
export const isInclusion = (word: string) => /^(include|include_next|import|embed)$/.test(word);

/** As `#if __has_include(NAME)` does. */
export const testsComputedName = ({ rest }: Directive) => /\b__has_include\w*\s*\(\s*[\w$]/.test(rest);

const splice = String.raw`\\[ \t]*(?:\r\n?|\n)`;
const blockComment = String.raw`/\*[^]*?(?:\*/|$)`;
const lineComment = String.raw`//[^\\\r\n]*(?:(?:${splice}|\\)[^\\\r\n]*)*`;
const quoted = (quote: string) =>
  String.raw`${quote}[^${quote}\\\r\n]*(?:(?:${splice}|\\.)[^${quote}\\\r\n]*)*${quote}`;
const skipped = [blockComment, lineComment, quoted('"'), quoted("'")].join('|');

const landmark = new RegExp(String.raw`${skipped}|(#|%:|\?\?=)`, 'g');
const lineEnd = new RegExp(
  String.raw`<(?<=(?:include|_next|import|embed)[\s(]*<)[^>\r\n]*>|${skipped}|${splice}|([\r\n])`,
  'g',
);
const filler = new RegExp(`(<[^>\\s]*>|${quoted('"')}|${quoted("'")})|${blockComment}|${lineComment}`, 'g');
const splices = new RegExp(splice, 'g');

const gap = String.raw`(?:[ \t]|/\*.*?\*/|${splice})*`;
const literal = String.raw`"[^"\r\n]*"|<[^>\r\n]*>`;
const literalOperand = new RegExp(`^${gap}\\w+${gap}(${literal})`, 'd');
const testedName = new RegExp(String.raw`\b__has_(?:include|include_next|embed)\s*\(\s*(${literal})`, 'dg');
const leadingLiteral = new RegExp(`^(?:${literal})`);

/** `raw` is the directive as written, from just after its `#`, which is at `directiveStart`. */
function readDirective(raw: string, offset: number, directiveStart: number): Directive {
  const plain = raw.replace(splices, '').replace(filler, (_, kept?: string) => kept ?? ' ');
  const [, word = '', rest = ''] = /^\s*(\w*)\s*([^]*)$/.exec(plain) ?? [];
  const siteOf = (match: RegExpExecArray, name = match[1]?.slice(1, -1)): IncludeSite => {
    const [start = 0, end = 0] = match.indices?.[1] ?? [];
    return { start: offset + start, end: offset + end, directiveStart, name };
  };
  if (!isInclusion(word)) {
    const tests = raw.includes('__has_') ? [...raw.matchAll(testedName)] : [];
    return { word, rest, sites: tests.map((match) => siteOf(match)) };
  }
  const name = leadingLiteral.exec(rest)?.[0].slice(1, -1);
  const written = name === undefined ? null : literalOperand.exec(raw);
  const whole = { start: offset, end: offset + raw.length, directiveStart, prefix: `${word} `, name };
  return { word, rest, sites: [written ? siteOf(written, name) : whole] };
}

/** Those outside comments and strings, in order. */
export function findDirectives(text: string): Directive[] {
  const directives: Directive[] = [];
  let searched = 0;
  let startsLine = true;
  landmark.lastIndex = 0;
  for (let found = landmark.exec(text); found; found = landmark.exec(text)) {
    let before = found.index;
    while (before > searched && /[^\S\r\n]/.test(text.charAt(before - 1))) before--;
    if (before > searched) startsLine = /[\r\n]/.test(text.charAt(before - 1));
    if (found[1] && startsLine) {
      const start = (lineEnd.lastIndex = landmark.lastIndex);
      let end = lineEnd.exec(text);
      while (end && !end[1]) end = lineEnd.exec(text);
      landmark.lastIndex = end?.index ?? text.length;
      directives.push(readDirective(text.slice(start, landmark.lastIndex), start, found.index));
    }
    // A comment counts as a space.
    if (!found[0].startsWith('/*')) startsLine = false;
    searched = landmark.lastIndex;
  }
  return directives;
}
