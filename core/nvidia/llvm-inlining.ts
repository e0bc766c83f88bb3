import { fileName } from '../pad/names';
import { ptxFiles } from './ptx-text';

// clang's PTX gives an inlined instruction's own line, and not the call. Its IR knows both, so each inlined location
// is given a column of its own there, which comes out in the `.loc` directive and says which one it was.

interface Place {
  /** Without its folder. */
  file: string;
  line: number;
  column: number;
}

/** By "line column" of a tagged location: its own place, then each call that it was inlined into. */
export type InlineChains = Map<string, Place[]>;

const firstTag = 30_000;
const lastTag = 65_535;

/** ptxas wants a function's name for every inlined line. An empty one will do. */
const nameLabel = '$L__info_string0';
export const nameSection = `\t.section\t.debug_str\n\t{\n${nameLabel}:\n.b8 0\n\t}\n`;

export function tagInlinedLocations(optimisedIr: string): { ir: string; chains: InlineChains } {
  const debugNode = /^!(\d+) = (?:distinct )?!DI\w+\((.*)\)/gm;
  const nodes = new Map([...optimisedIr.matchAll(debugNode)].map(([, id, fields = '']) => [id, fields]));
  const follow = (fields: string | undefined, key: RegExp) => nodes.get(key.exec(fields ?? '')?.[1]);

  function chainOf(location: string): Place[] {
    const chain: Place[] = [];
    for (let at: string | undefined = location; at; at = follow(at, /inlinedAt: !(\d+)/)) {
      const file = /filename: "([^"]*)"/.exec(follow(follow(at, /scope: !(\d+)/), /\bfile: !(\d+)/) ?? '')?.[1];
      const [, line = 0, column = 0] = /^line: (\d+)(?:, column: (\d+))?/.exec(at) ?? [];
      if (file && Number(line) > 0) chain.push({ file: fileName(file), line: Number(line), column: Number(column) });
    }
    return chain;
  }

  const chains: InlineChains = new Map();
  const nextTags = new Map<string, number>();
  const inlined = /(?<=!DILocation\()line: ([1-9]\d*)(?:, column: \d+)?(, scope: !\d+, inlinedAt: !\d+)/g;
  const ir = optimisedIr.replace(inlined, (fields, line: string, rest: string) => {
    const tag = nextTags.get(line) ?? firstTag;
    if (tag > lastTag) return fields;
    nextTags.set(line, tag + 1);
    chains.set(`${line} ${tag}`, chainOf(fields));
    return `line: ${line}, column: ${tag}${rest}`;
  });
  return { ir, chains };
}

/** Writes each tagged `.loc` as NVIDIA's compiler would: the outermost call first, then inward with `inlined_at`. */
export function restoreInlining(ptx: string, chains: InlineChains): string {
  if (chains.size === 0) return ptx;
  const files = ptxFiles(ptx);
  const numbers = new Map([...files].map(([number, path]) => [fileName(path), number]));
  let lastNumber = Math.max(0, ...files.keys());
  let addedFiles = '';
  function spell({ file, line, column }: Place): string {
    if (!numbers.has(file)) {
      numbers.set(file, ++lastNumber);
      addedFiles += `\t.file\t${lastNumber} "${file}"\n`;
    }
    return `${numbers.get(file)} ${line} ${column}`;
  }
  const restored = ptx.replace(/^\t\.loc\t\d+ (\d+ \d+).*/gm, (directive, tag: string) => {
    const places = chains.get(tag)?.map(spell).reverse();
    const inlinedAt = (depth: number) =>
      depth > 0 ? `, function_name ${nameLabel}, inlined_at ${places?.[depth - 1]}` : '';
    return places?.map((place, depth) => `\t.loc\t${place}${inlinedAt(depth)}`).join('\n') ?? directive;
  });
  return restored + addedFiles + nameSection;
}
