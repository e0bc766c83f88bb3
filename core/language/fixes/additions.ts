import type { Fix, PadEdit } from '../../outcome';
import type { Token } from '../../source/lex';
import type { Additions, BuildFacts } from './facts';

const maxListed = 4;

function listed(items: string[]): string {
  const shown =
    items.length > maxListed ? [...items.slice(0, maxListed - 1), `${items.length - maxListed + 1} more`] : items;
  return shown.join(', ').replace(/, ([^,]*)$/, ' and $1');
}

/** The pad edits that make the additions, with a title that lists them. */
export function fixFor({ pad, nearby }: BuildFacts, additions: Additions): Fix | undefined {
  const phrases: string[] = [];
  const padEdits: PadEdit[] = [];
  for (const key of ['includePaths', 'prelude'] as const) {
    const paths = additions[key].map((path) => nearby.relative(path));
    if (paths.length === 0) continue;
    phrases.push(key === 'prelude' ? `put ${listed(paths)} in front` : `add ${listed(paths)} to the include paths`);
    padEdits.push({ path: [key], value: [...(pad[key] ?? []), ...paths] });
  }
  const defines = Object.entries(additions.defines);
  if (defines.length > 0) {
    phrases.push(
      `define ${listed(defines.map(([name, value]) => (value ? `${name}=${value}` : `an empty ${name}`)))} in the pad`,
    );
  }
  for (const [name, value] of defines)
    padEdits.push({ path: ['defines', name], value: /^(0|[1-9]\d{0,8})$/.test(value) ? Number(value) : value });
  const title = phrases.join('; ');
  return title ? { title: title.charAt(0).toUpperCase() + title.slice(1), padEdits } : undefined;
}

/** The macros that a host program would pass for `#include QUOTE(FOLDER/name.h)`. */
export function quotingMacros([quote, open, first, slash]: readonly Token[]): Record<string, string> {
  if (quote?.kind !== 'name' || open?.text !== '(') return {};
  const isFolder = first && slash?.text === '/' && /^[A-Z_]+$/.test(first.text);
  return {
    [`${quote.text}(x)`]: `${quote.text}_TEXT(x)`,
    [`${quote.text}_TEXT(x)`]: '#x',
    ...(isFolder && { [first.text]: '.' }),
  };
}
