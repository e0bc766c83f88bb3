// Plants one fault at a time in a right kernel.
import { seededRandom } from '../../core/measure/random';
import type { Located } from '../../core/source/ast';
import { buildUnit } from '../../core/source/build-model';
import { walk } from '../../core/source/walk';
import { splitLines } from '../../core/text';

export interface Mutation {
  kind: 'index off by one' | 'barrier removed' | 'guard dropped';
  line: number;
  text: string;
}

/** Up to `most` of each kind, chosen by the seed. */
export function mutationsOf(path: string, text: string, seed: number, most: number): Mutation[] {
  const lines = splitLines(text);
  const random = seededRandom(seed);
  const all: Mutation[] = [];
  const replace = (kind: Mutation['kind'], { position, end, origin }: Located, change: (old: string) => string) => {
    const line = lines[position.line - 1];
    if (origin || position.line !== end.line || position.file !== path) return;
    const [from, to] = [position.column - 1, end.column - 1];
    const changed = line.slice(0, from) + change(line.slice(from, to)) + line.slice(to);
    all.push({ kind, line: position.line, text: lines.with(position.line - 1, changed).join('\n') });
  };
  for (const { body } of buildUnit({ files: [{ path, text }], defines: {}, findInclude: () => undefined }).functions) {
    if (!body) continue;
    walk(body, {
      statement: (each) =>
        each.kind === 'if' && replace('guard dropped', each.condition, () => (leaves(each.whenTrue) ? '0' : '1')),
      expression(each) {
        if (each.kind === 'index')
          replace('index off by one', each, (old) => old.replace(/]$/, ` ${random() < 0.5 ? '+' : '-'} 1]`));
        if (each.kind === 'call' && each.callee === 'barrier') replace('barrier removed', each, () => '(void)0');
      },
    });
  }
  const shuffled = all.map((each) => ({ each, order: random() })).sort((a, b) => a.order - b.order);
  const kinds = [...new Set(all.map(({ kind }) => kind))];
  return kinds.flatMap((kind) => shuffled.flatMap(({ each }) => (each.kind === kind ? each : [])).slice(0, most));
}

const leaves = ({ kind }: { kind: string }) => kind === 'return' || kind === 'break' || kind === 'continue';
