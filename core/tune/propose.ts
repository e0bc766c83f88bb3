import type { DeviceTraits } from '../device/device';
import { namesIn } from '../expr/evaluate';
import { timedSteps } from '../measure/timed-steps';
import { doublingsAround } from '../numbers';
import type { Json, PadEdit } from '../outcome';
import type { PadNumber } from '../pad/schema';
import { settleGuesses } from '../plan/settle';
import type { FormLaunchStep, LaunchForm } from '../plan/form';
import type { Plan } from '../plan/plan';
import { type Token, tokensOf } from '../source/lex';
import { integerOf, type ProgramModel, type UnitModel } from '../source/model';
import { elementCount } from '../types/cl-type';
import type { KernelInfo } from '../types/signature';
import { registerCap } from './space';

export interface ProposalInput {
  form: LaunchForm;
  plan: Plan;
  kernels: readonly KernelInfo[];
  device: DeviceTraits;
  /** The defines that the build was given. */
  defines: Record<string, string>;
  /** Missing for a saved binary. */
  model?: ProgramModel;
  /** The command line gave the group size. */
  isGroupFixed: boolean;
}

/** Names for how the work is cut up, as opposed to how much of it there is. */
const tuningWords =
  /TILE|BLOCK|BLK|UNROLL|GROUP|LOCAL|VEC|CHUNK|COARSE|THREADS|ITEMS|(^|_)(PER|PAD|WGS?|WPT\w?|TS\w?|BS|LS|VW\w?|[LWTB][XYZMNK])(_|$)/i;

/** A plain number in any spelling. One that follows from other macros is no choice of its own. */
function numberIn(unit: UnitModel, tokens: Token[]): number {
  return (
    (tokens.every(({ kind }) => kind !== 'name') ? integerOf(unit, unit.parseExpression(tokens)) : undefined) ?? NaN
  );
}

/** The macros that a pad can set: those that it does, and those that the source defines only if it does not. */
function settableMacros(unit: UnitModel, defines: Record<string, string>): [string, number][] {
  const { undefinedTests, definitions } = unit.preprocessed;
  const tested = new Set(undefinedTests.flatMap(({ name, asValue }) => (asValue ? [] : name)));
  const defaulted = definitions.filter(({ name, parameters }) => !parameters && tested.delete(name));
  return [
    ...defaulted.map(({ name, body }): [string, number] => [name, numberIn(unit, body)]),
    ...Object.entries(defines).map(([name, value]): [string, number] => [name, numberIn(unit, tokensOf(value))]),
  ];
}

/** Group sizes worth trying in each dimension, by the number of dimensions. */
const groupSizes = [
  [[32, 64, 128, 256, 512, 1024]],
  [
    [8, 16, 32, 64, 128],
    [1, 2, 4, 8, 16, 32],
  ],
  [
    [4, 8, 16, 32, 64],
    [1, 2, 4, 8],
    [1, 2, 4, 8],
  ],
];

const mostTunedSteps = 3;
const isWhole = (value: number) => Number.isInteger(value) && value >= 1;
const numbersIn = (value: Json | undefined) => (Array.isArray(value) ? value.map(Number) : []);

const namesOf = (written: Json | undefined) =>
  [written].flat().flatMap((part) => (typeof part === 'string' ? namesIn(part) : []));

/** Names that size an input or a checked output. A smaller value would win by doing less. */
function problemSizesOf({ buffers, vars }: LaunchForm): Set<string> {
  const sized = buffers.filter(({ init, expect }) => init.written !== undefined || expect.written !== undefined);
  const names = new Set(sized.flatMap(({ shape }) => namesOf(shape.written)));
  for (const name of names) {
    for (const used of namesOf(vars.find((each) => each.name === name)?.field.written)) names.add(used);
  }
  return names;
}

/** Edits that give a pad a `tune`, and the vars that it needs. Nothing when no choice was found. */
export function proposeSpace(input: ProposalInput): PadEdit[] | undefined {
  const { form, kernels, device } = input;
  const numbers = new Map<string, number>([
    ...(input.model?.units ?? []).flatMap((unit) => settableMacros(unit, input.defines)),
    ...form.vars.map(({ name, field }) => [name, Number(field.resolved)] as const),
  ]);
  const timed = new Set(timedSteps(input.plan).map(({ launches }) => launches[0]?.path.join()));
  const steps = form.steps
    .filter((step) => step.kind === 'launch')
    .filter(({ local }) => timed.has(local.path.slice(0, -1).join()))
    .slice(0, mostTunedSteps);
  const problemSizes = problemSizesOf(form);
  const kernelOf = (step: FormLaunchStep) => kernels.find(({ name }) => name === step.kernel);
  const writtenGroup = ({ local }: FormLaunchStep) =>
    Array.isArray(local.written) ? (local.written as PadNumber[]) : [];
  const groupNames = new Set(steps.flatMap(writtenGroup).flatMap(namesIn));

  const space: Record<string, number[]> = {};
  const where: string[] = [];
  const edits: PadEdit[] = [];
  for (const [name, value] of numbers) {
    const isChoice = (groupNames.has(name) || tuningWords.test(name)) && !problemSizes.has(name);
    if (isChoice && isWhole(value) && value <= 1024) space[name] = doublingsAround(value);
  }
  const isShapedByDefines = Object.keys(space).length > 0;

  for (const [index, step] of steps.entries()) {
    let group = writtenGroup(step);
    if (group.flatMap(namesIn).length === 0) {
      if (input.isGroupFixed || kernelOf(step)?.requiredGroupSize) continue;
      const [global, local] = [numbersIn(step.global.resolved), numbersIn(step.local.resolved)];
      group = global.map((size, axis) => {
        let name = `group${steps.length > 1 ? index + 1 : ''}_${'xyz'[axis]}`;
        while (numbers.has(name)) name += '_';
        const divides = (value: number) => size % value === 0 && value <= (device.maxItemSizes[axis] ?? 1);
        const usual = groupSizes[global.length - 1]?.[axis]?.filter(divides) ?? [];
        const divisors = usual.length > 1 ? usual : Array.from({ length: 256 }, (_, at) => at + 1).filter(divides);
        const values = [...new Set([...divisors.slice(-6), ...local.slice(axis, axis + 1)])].sort((a, b) => a - b);
        space[name] = values;
        edits.push({ path: [...form.home, 'vars', name], value: local[axis] ?? values[0] });
        return name;
      });
      edits.push({ path: step.local.path, value: group });
    }
    const factors = group.map((size) => (/^\w+$/.test(String(size)) ? size : `(${size})`));
    where.push(`${factors.join(' * ')} <= ${device.maxGroupSize}`);
  }

  const registers = Math.max(0, ...steps.map((step) => kernelOf(step)?.resources?.registers ?? 0));
  const caps = [32, 64, 128].filter((cap) => cap < registers);
  if (caps.length > 0) space[registerCap] = [0, ...caps];
  if (elementCount(Object.values(space).map(({ length }) => length)) < 2) return undefined;

  // Sizes stay as they were guessed, so that every configuration does the same work. Only what follows the group may change.
  const following = steps.flatMap(({ local, args }) => [
    ...(isShapedByDefines ? [local] : []),
    ...args.flatMap(({ arg, field }) => (arg.kind === 'local' ? [field] : [])),
  ]);
  const settled = settleGuesses(form).filter(({ path }) => !following.some((field) => field.path === path));
  return [...settled, ...edits, { path: [...form.home, 'tune'], value: { space, where: [...new Set(where)] } }];
}
