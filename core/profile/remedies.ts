// Changes to the source or the pad that need no understanding of the kernel. Trying one shows whether it was right.
import type { Overrides } from '../contract/job';
import { sum } from '../measure/statistics';
import type { Fix, Json, PadEdit, Position, TextEdit } from '../outcome';
import type { FormField, FormLaunchStep, LaunchForm } from '../plan/form';
import type { RecordedLaunch } from '../record/layout';
import { declarationOf } from '../record/objects';
import { type FunctionCode, storageOf } from '../run/kernel-code';
import type { Expression, ExpressionOf, TypeSyntax } from '../source/ast';
import { elementCount } from '../types/cl-type';
import { costOf, idle } from './hardware';
import type { CountedAccess } from './summary';

const longestPadding = 8;
const usualGroupSize = 128;

const replacing = (from: Position, to: Position, text: string): TextEdit => ({
  ...from,
  endLine: to.line,
  endColumn: to.column,
  text,
});

const swapped = <Value>([x, y, ...rest]: Value[]) => [y, x, ...rest] as Value[];

/** What the pad says, so that its expressions are kept. */
const valuesOf = ({ written }: FormField, resolved: number[]): Json[] => (Array.isArray(written) ? written : resolved);

/** A group of at most the same size that divides the launch, with rows as near to a warp's width as may be. */
function groupAlongRows([columns = 1, rows = 1]: number[], [x = 1, y = 1, ...rest]: number[]): number[] {
  const divisorOf = (extent: number, most: number) =>
    Array.from({ length: most }, (_, at) => most - at).find((each) => extent % each === 0) ?? 1;
  const width = divisorOf(columns, columns % 32 === 0 ? Math.min(32, x * y) : x * y);
  return [width, divisorOf(rows, Math.floor((x * y) / width)), ...rest];
}

function innermostLength(type: TypeSyntax): Expression | undefined {
  if (type.kind !== 'array') return undefined;
  return type.element.kind === 'array' ? innermostLength(type.element) : type.length;
}

const baseOf = (node: Expression): Expression =>
  node.kind === 'index' || node.kind === 'member' ? baseOf(node.base) : node;

export class Remedies {
  private readonly calls: ExpressionOf<'call'>[];
  private readonly step: FormLaunchStep | undefined;

  /** `code` starts with the kernel. */
  constructor(
    readonly launch: RecordedLaunch,
    private readonly code: FunctionCode[],
    private readonly form: LaunchForm,
    overrides: Overrides,
    private readonly maxGroupSize: number,
  ) {
    this.calls = code.flatMap(({ expressions }) => expressions.filter((each) => each.kind === 'call'));
    // An edit to the pad would not reach sizes that the command line gives.
    this.step = form.steps
      .filter((each) => each.kind === 'launch' && !overrides.global && !overrides.local)
      .find(
        (each): each is FormLaunchStep =>
          each.kind === 'launch' && String(each.local.path) === String([...launch.path, 'local']),
      );
  }

  get kernelPosition(): Position {
    return this.code[0]?.definition.position ?? { file: '', line: 1, column: 1 };
  }

  get hasBarrier(): boolean {
    return this.calls.some(({ callee }) => callee.endsWith('barrier'));
  }

  /** The shortest padding that leaves the fewest passes, over all the accesses to the array. */
  paddedRow({ node, specimen: { object } }: CountedAccess, accesses: CountedAccess[]): Fix[] {
    const { lengths, elementBytes = 1, name } = object;
    const [base, unit] = [baseOf(node), this.code[0]?.unit];
    const declaration = base.kind === 'name' && unit && declarationOf(unit, base);
    const length = declaration && !declaration.isParameter && !declaration.origin && innermostLength(declaration.type);
    if (!length || lengths.length < 2) return [];
    const rowBytes = (lengths.at(-1) ?? 1) * elementBytes;
    const passesWith = (padding: number) =>
      sum(
        accesses.flatMap(({ profile, specimens }) => {
          const scale = profile.requests / sum(specimens.map(({ count }) => count));
          const padded = (offset: number) =>
            offset === idle ? idle : offset + Math.floor(offset / rowBytes) * padding * elementBytes;
          return specimens.map((each) =>
            each.object.number === object.number
              ? scale * each.count * costOf(each.offsets.map(padded), each.shape).units
              : 0,
          );
        }),
      );
    const passes = Array.from({ length: longestPadding + 1 }, (_, padding) => passesWith(padding));
    const padding = passes.indexOf(Math.min(...passes));
    if ((passes[padding] ?? 0) > 0.85 * (passes[0] ?? 0)) return [];
    const isTight =
      length.kind === 'name' ||
      length.kind === 'number' ||
      (length.kind === 'binary' && '+-*/'.includes(length.operator));
    const { position, end } = length;
    const textEdits = isTight
      ? [replacing(end, end, ` + ${padding}`)]
      : [replacing(position, position, '('), replacing(end, end, `) + ${padding}`)];
    return [{ title: `Pad each row of ${name} by ${padding}`, textEdits }];
  }

  /** For rows of the group that are too short. */
  widerGroup(): Fix[] {
    const [x = 1, y = 1] = this.launch.local;
    return this.reshaped(y > x ? y : Math.min(32, x * y));
  }

  /** With eight work-items to a row, a warp has neighbours in both directions. */
  narrowerGroup(): Fix[] {
    return (this.launch.local[0] ?? 1) > 8 ? this.reshaped(8) : [];
  }

  largerGroup(warpWidth: number): Fix[] {
    const { local, global } = this.launch;
    const [x = 1, ...rest] = local;
    const width = Array.from({ length: 2 * usualGroupSize }, (_, at) => at + 1)
      .filter((each) => (global[0] ?? 1) % each === 0 && each > x && (each * elementCount(rest)) % warpWidth === 0)
      .sort(
        (a, b) => Math.abs(a * elementCount(rest) - usualGroupSize) - Math.abs(b * elementCount(rest) - usualGroupSize),
      )[0];
    return width ? this.withGroup([width, ...rest]) : [];
  }

  /** Exchanges dimensions 0 and 1 in the kernel and in its launch. */
  swappedIds(): Fix[] {
    const { launch, step, form } = this;
    const isShared = form.steps.some(
      (each) => each !== step && each.kind === 'launch' && each.kernel === launch.kernel,
    );
    const axes = this.calls
      .filter(({ callee }) => /^get_global_(id|size|offset)$/.test(callee))
      .map(({ args }) => args[0]);
    const textEdits = axes.flatMap((axis) => {
      if (axis?.kind !== 'number' || axis.origin) return undefined;
      return axis.value < 2 ? replacing(axis.position, axis.end, String(1 - axis.value)) : [];
    });
    if (!step || isShared || this.usesGroups || !textEdits.every((edit) => edit !== undefined)) return [];
    const fits = swapped(launch.global).every((extent, axis) => extent % (launch.local[axis] ?? 1) === 0);
    const local = fits ? valuesOf(step.local, launch.local) : groupAlongRows(swapped(launch.global), launch.local);
    const padEdits: PadEdit[] = [
      ...form.seed,
      { path: step.global.path, value: swapped(valuesOf(step.global, launch.global)) },
      { path: step.local.path, value: local },
      ...(launch.offset ? [{ path: step.offset.path, value: swapped(valuesOf(step.offset, launch.offset)) }] : []),
    ];
    return [{ title: 'Swap dimensions 0 and 1', textEdits, padEdits }];
  }

  /** Such a kernel may depend on its group's shape. */
  private get usesGroups(): boolean {
    return (
      this.calls.some(({ callee }) => /^get_(local|group|num|enqueued)|group_|barrier/.test(callee)) ||
      this.code.some(
        ({ unit, definition, declarations }) =>
          definition.attributes.some(({ name }) => name === 'reqd_work_group_size') ||
          declarations.some((each) => storageOf(unit, each).space === 'local'),
      )
    );
  }

  private reshaped(width: number): Fix[] {
    const [x = 1, y = 1, ...rest] = this.launch.local;
    return width === x || this.launch.local.length < 2 ? [] : this.withGroup([width, (x * y) / width, ...rest]);
  }

  private withGroup(local: number[]): Fix[] {
    const { step, launch, form } = this;
    const fits = local.every((extent, axis) => Number.isInteger(extent) && (launch.global[axis] ?? 1) % extent === 0);
    if (!step || !fits || this.usesGroups || elementCount(local) > this.maxGroupSize) return [];
    const isSwap = String(local) === String(swapped(launch.local));
    return [
      {
        title: isSwap ? `Swap the group's dimensions, to ${local.join(' × ')}` : `Make the group ${local.join(' × ')}`,
        padEdits: [
          ...form.seed,
          // A guessed size would follow the group.
          ...(step.global.guessed ? [{ path: step.global.path, value: launch.global }] : []),
          { path: step.local.path, value: isSwap ? swapped(valuesOf(step.local, launch.local)) : local },
        ],
      },
    ];
  }
}
