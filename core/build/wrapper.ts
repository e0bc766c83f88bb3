const commentStringOrRawString =
  /\/\/.*|\/\*[\s\S]*?\*\/|(?<![\w$])(?:u8)?R"([^\s()\\]{0,16})\(([\s\S]*?)\)\1"|"(?:\\.|[^"\\\n])*"/dg;

export const blank = (text: string) => text.replace(/[^\r\n]/gu, ' ');

/** For a kernel kept inside C++ raw strings, blanks all that lies outside them. Every character keeps its place. */
export function unwrapRawStrings(text: string): string {
  if (!text.includes('R"')) return text;
  let unwrapped = '';
  let done = 0;
  for (const match of text.matchAll(commentStringOrRawString)) {
    const [start, end] = match.indices?.[2] ?? [];
    if (start === undefined || end === undefined) continue;
    unwrapped += blank(text.slice(done, start)) + text.slice(start, end);
    done = end;
  }
  return done === 0 ? text : unwrapped + blank(text.slice(done));
}
