import { formatBytes, plural } from '../format';
import type { Fix } from '../outcome';
import type { KernelInfo, KernelResources } from '../types/signature';
import { maxRegisters } from './architectures';
import { functionsOf, linesOf, type Listing, type ListingFunction, type ListingLine, type SourceLine } from './listing';
import { costsBySource } from './listing-view';
import { registerUse } from './registers';
import { spillBytes } from './sweep';

export interface Advice extends Partial<SourceLine> {
  kind: 'spills' | 'private-array' | 'double-literal';
  kernel: string;
  message: string;
  fixes?: Fix[];
}

export interface AdviceInput {
  kernels: readonly Pick<KernelInfo, 'name' | 'resources'>[];
  /** Advice has positions when this has line information. */
  ptx: Listing;
  /** Traces spills to their lines. */
  sass?: Listing;
}

type LineText = (origin: SourceLine) => string | undefined;

type Finding = Omit<Advice, 'kernel'>;

function spillAdvice(kernel: string, resources: KernelResources | undefined, { ptx, sass }: AdviceInput): Finding[] {
  if (!resources || spillBytes(resources) === 0) return [];
  const lines = [...costsBySource(sass ? linesOf(sass, kernel) : [])].flatMap(([file, costs]) =>
    [...costs].map(([line, { marks }]) => ({ origin: { file, line }, spills: marks.spill ?? 0 })),
  );
  const [worst] = lines.filter(({ spills }) => spills > 0).sort((a, b) => b.spills - a.spills);
  const message =
    `${kernel} needs more than its ${resources.registers} registers, so it spills to memory: ` +
    `${formatBytes(resources.spillStoreBytes)} of stores and ${formatBytes(resources.spillLoadBytes)} of loads` +
    `${worst ? `, with ${plural(worst.spills, 'spill instruction')} on this line` : ''}. ` +
    (resources.registers < maxRegisters
      ? 'Raise the register cap, or keep fewer values alive at once.'
      : 'Keep fewer values alive at once: unroll less, or use smaller tiles.');
  return [{ kind: 'spills', message, ...(worst?.origin ?? functionsOf(ptx, kernel)[0]?.origin) }];
}

/** The sizes of the tables that NVIDIA's own sin, cos and tan keep in private memory, for huge arguments only. */
const trigTableBytes = [28, 40];

function privateArrayAdvice({ lines }: ListingFunction): Finding[] {
  const frameBytes = lines.map(({ text }) => /\.local\s.*__local_depot\d+\[(\d+)\]/.exec(text)?.[1]).find(Boolean);
  if (frameBytes === undefined) return [];

  // Follows each address back to its variable's offset in the stack frame.
  const pointers = new Map<string, { offset: number; computed: boolean }>();
  const variables = new Map<number, { line: ListingLine; computed: boolean; loads: boolean }[]>();
  for (const line of lines) {
    const { reads, writes } = registerUse('ptx', line);
    const slot = /^[^,]*, %SPL?, (\d+);/.exec(line.operands ?? '')?.[1];
    const base = reads.map((register) => pointers.get(register)).find(Boolean);
    if (line.operation?.category === 'private') {
      if (base) variables.get(base.offset)?.push({ line, computed: base.computed, loads: writes.length > 0 });
    } else if (slot !== undefined && writes[0]) {
      pointers.set(writes[0], { offset: Number(slot), computed: false });
      variables.set(Number(slot), variables.get(Number(slot)) ?? []);
    } else if (base && writes[0]?.startsWith('%rd')) {
      pointers.set(writes[0], { ...base, computed: base.computed || !line.operation?.opcode.startsWith('cvta') });
    }
  }

  const usesTrig = lines.some(({ text }) => text.includes('__cudart_i2opi'));
  const offsets = [...variables.keys()].sort((a, b) => a - b);
  return offsets.flatMap((offset, index): Finding[] => {
    const bytes = (offsets[index + 1] ?? Number(frameBytes)) - offset;
    const accesses = variables.get(offset) ?? [];
    const computed = accesses.filter((access) => access.computed);
    // Stores alone, at fixed places, are how printf's arguments are passed.
    const cause = computed.find(({ loads }) => loads) ?? computed[0] ?? accesses.find(({ loads }) => loads);
    if (!cause || (usesTrig && trigTableBytes.includes(bytes))) return [];
    const message =
      `A private array of ${formatBytes(bytes)} is in memory instead of registers, because ` +
      (cause.computed
        ? 'its index is known only at run time. Unroll the loop so that every index is a constant, or use local memory.'
        : 'its address escapes. Let the function that takes it be inlined.');
    return [{ kind: 'private-array', message, ...cause.line.origins?.[0] }];
  });
}

const notCode = /\/\/.*|\/\*.*?\*\/|"[^"]*"/g;
const doubleConstant =
  /(?<![\w.])(?:(?:\d+\.\d*|\.\d+)(?:[eE][+-]?\d+)?|\d+[eE][+-]?\d+|M_(?:E|PI(?:_[24])?|[12]_PI|2_SQRTPI|SQRT(?:2|1_2)|LN(?:2|10)|LOG(?:2|10)E))(?![\w.])/g;

function suffixFix({ file, line }: SourceLine, code: string): Fix[] {
  const constants = [...code.matchAll(doubleConstant)].map(({ 0: written, index }) => ({
    written,
    suffix: written.startsWith('M_') ? '_F' : 'f',
    column: Array.from(code.slice(0, index + written.length)).length + 1,
  }));
  const title = `Write ${constants.map(({ written, suffix }) => written + suffix).join(', ')}`;
  const textEdits = constants.map(({ column, suffix }) => ({
    file,
    line,
    column,
    endLine: line,
    endColumn: column,
    text: suffix,
  }));
  return constants.length > 0 ? [{ title, textEdits }] : [];
}

/** Looks for a float that is widened, meets a double constant, and is narrowed again or compared. */
function doubleLiteralAdvice({ lines }: ListingFunction): Finding[] {
  const fromFloat = new Set<string>();
  const constants = new Set<string>();
  const causes = new Map<string, ListingLine>();
  const found = new Set<ListingLine>();
  for (const line of lines) {
    const opcode = line.operation?.opcode ?? '';
    if (!opcode.includes('.f64')) continue;
    const { reads, writes } = registerUse('ptx', line);
    const [result = ''] = writes;
    const hasConstant = /\b0[dD][\dA-F]{16}/.test(line.operands ?? '') || reads.some((read) => constants.has(read));
    const readsFloat = reads.some((read) => fromFloat.has(read));
    if (opcode.startsWith('mov') && hasConstant) constants.add(result);
    if (opcode.endsWith('.f64.f32') || readsFloat) fromFloat.add(result);
    const cause = reads.map((read) => causes.get(read)).find(Boolean) ?? (readsFloat && hasConstant ? line : undefined);
    if (!cause) continue;
    if (opcode.endsWith('.f32.f64') || opcode.startsWith('setp')) found.add(cause);
    else causes.set(result, cause);
  }
  const message =
    'A double constant makes this float arithmetic run in double precision, which most NVIDIA GPUs do 32 to 64 ' +
    'times slower. Make the constant a float, unless you need the precision.';
  return [...found].map(({ origins }) => ({ kind: 'double-literal', message, ...origins?.[0] }));
}

/** What the listings alone suggest. */
function findAdvice(input: AdviceInput): Advice[] {
  const advice = input.kernels.flatMap(({ name, resources }) => {
    // The compiler's own routines are nothing that the user can change.
    const functions = functionsOf(input.ptx, name).filter((entry) => !entry.name.startsWith('__'));
    const findings = [
      ...spillAdvice(name, resources, input),
      ...functions.flatMap((entry) => [...privateArrayAdvice(entry), ...doubleLiteralAdvice(entry)]),
    ];
    return findings.map((finding) => ({ ...finding, kernel: name }));
  });
  const byPlace = advice.map((item) => [[item.kernel, item.message, item.file, item.line].join('\n'), item] as const);
  return [...new Map(byPlace).values()];
}

/** A line's text can rule advice out, or give it a fix. */
function checkAgainstSource(advice: Advice[], lineText?: LineText): Advice[] {
  return advice.flatMap((item) => {
    const { kind, file, line } = item;
    if (kind !== 'double-literal' || file === undefined || line === undefined) return [item];
    const code = (lineText?.({ file, line }) ?? '').replace(notCode, (text) => text.replace(/./gu, ' '));
    return /\bdouble\d*\b/.test(code) ? [] : [{ ...item, fixes: suffixFix({ file, line }, code) }];
  });
}

export const adviceFor = (input: AdviceInput & { lineText?: LineText }) =>
  checkAgainstSource(findAdvice(input), input.lineText);
