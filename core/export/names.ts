// A user's names reach generated code only through these, or inside a string literal.

/** Gives each key a name of its own, which differs from the others by more than case. */
function namer(spell: (wanted: string, suffix: string) => string) {
  const names = new Map<string, string>();
  const taken = new Set<string>();
  const repeats = new Map<string, number>();
  return (key: string, wanted = key): string => {
    let name = names.get(key);
    while (name === undefined) {
      const count = (repeats.get(wanted) ?? 0) + 1;
      repeats.set(wanted, count);
      const candidate = spell(wanted, count > 1 ? `_${count}` : '');
      if (!taken.has(candidate.toLowerCase())) name = candidate;
    }
    names.set(key, name);
    taken.add(name.toLowerCase());
    return name;
  };
}

/** The prefix keeps a name from being a keyword, a macro or one of the host's own. */
export const identifiers = (prefix: string) =>
  namer((wanted, suffix) => `${prefix}_${wanted.replace(/\W/g, '_').slice(0, 48)}${suffix}`);

/** Names that every file system and every compiler's `#include` takes. */
export const fileNames = () =>
  namer((wanted, suffix) => {
    const [, stem = '', extension = ''] = /^(.*?)((?:\.\w{1,8})?)$/.exec(wanted.replace(/[^\w.-]/g, '_')) ?? [];
    const portable = stem.slice(0, 80).replace(/^(?=$|[.-]|(con|prn|aux|nul|com\d|lpt\d)(\.|$))/i, '_');
    return portable.replace(/\.$/, '_') + suffix + extension;
  });

/** Text that can neither end a comment nor go on to the next line. */
export const commentText = (text: string) => text.replace(/[^\w .[\]-]/g, '_');
