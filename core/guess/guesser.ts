import { isFloat } from '../data/scalar';
import type { DeviceTraits } from '../device/device';
import type { ArgUse, GuessLaunch, KnownLaunch, LaunchGuess } from '../plan/guess';
import { findFunction, type ProgramModel } from '../source/model';
import type { KernelInfo } from '../types/signature';
import { guessArgument } from './arguments';
import { listInputs, parameterLanes } from './inputs';
import { bodyObserver, signatureObserver } from './observers';
import { byName, type Observer, type Problem, type Settings } from './problem';
import { roleRuleFor } from './role-rules';
import { search } from './search';
import type { Trace } from './trace/trace';
import { createArgUse } from './use/use';

/** Any value would do for the survey. A prime cannot be mistaken for the size of a tile. */
const surveyValue = 29;

function surveyOf(observer: Observer, { numbers, buffers }: ReturnType<typeof listInputs>): Trace {
  const settings: Settings = {
    geometry: { global: [256, 256, 256], local: [64, 64, 64] },
    sides: [256, 256, 256],
    numbers: new Map(numbers.map((input) => [input, surveyValue])),
    data: new Map(buffers.map((input) => [input, { low: 0, high: surveyValue }])),
  };
  return observer.observe(settings, 'survey', { scalars: byName(), shapes: byName() });
}

function problemOf(
  model: ProgramModel | undefined,
  kernel: KernelInfo,
  known: KnownLaunch,
  device: DeviceTraits,
): Problem {
  const plain = listInputs(kernel);
  const hasBody = model && findFunction(model, kernel.name)?.definition.body;
  const observer = hasBody ? bodyObserver(model, kernel) : signatureObserver(kernel, plain.numbers);
  const first = surveyOf(observer, plain);
  const inputs = listInputs(kernel, new Map(plain.buffers.map((input) => [input.arg, parameterLanes(input, first)])));
  const { numbers, buffers } = inputs;
  const survey = numbers.length > plain.numbers.length ? surveyOf(observer, inputs) : first;
  const roles = new Map(
    numbers.filter(({ scalar }) => !isFloat(scalar)).map((input) => [input, roleRuleFor(input, survey.uses).role]),
  );
  const requiredAxes = (kernel.requiredGroupSize?.findLastIndex((size) => size > 1) ?? 0) + 1;
  const dimensions =
    known.global?.length ??
    known.local?.length ??
    known.offset?.length ??
    Math.max(1, survey.positions.findLastIndex((asked) => asked.size > 0) + 1, requiredAxes);
  return { kernel, known, device, numbers, buffers, roles, survey, dimensions, observer };
}

function guessLaunch(problem: Problem): LaunchGuess {
  const proposal = search(problem);
  const { global, local, offset } = proposal.geometry;
  const args = problem.kernel.args.flatMap((arg, index) => {
    const guess = guessArgument(problem, proposal, arg, index + 1);
    return guess ? [[arg.name, guess] as const] : [];
  });
  return { global, ...(local && { local }), ...(offset && { offset }), args: Object.fromEntries(args) };
}

/** Proposes launches for the kernels of one program. Without a model, as for a saved binary, only names and types count. */
export function createGuesser(model?: ProgramModel): { guess: GuessLaunch; use: ArgUse } {
  // A rerun asks for the same guess, so each kernel's last one is kept.
  const latest = new Map<string, { question: string; guess: LaunchGuess }>();
  return {
    guess(kernel, known, device) {
      const question = JSON.stringify([known, kernel, device]);
      const earlier = latest.get(kernel.name);
      const guess =
        earlier?.question === question ? earlier.guess : guessLaunch(problemOf(model, kernel, known, device));
      latest.set(kernel.name, { question, guess });
      return guess;
    },
    use: model ? createArgUse(model) : () => undefined,
  };
}
