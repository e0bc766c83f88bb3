import { isFloat } from '../data/scalar';
import type { DeviceTraits } from '../device/device';
import type { Guesser, KnownLaunch, LaunchGuess } from '../plan/guess';
import type { Note } from '../run/report';
import { findFunction, type ProgramModel } from '../source/model';
import type { KernelInfo } from '../types/signature';
import { guessArgument } from './arguments';
import { castScalars } from './casts';
import { isGroupFree } from './groups';
import { listInputs, parameterLanes } from './inputs';
import { bodyObserver, signatureObserver } from './observers';
import { barriersOf } from './one-group';
import { byName, type Observer, type Problem, type Settings } from './problem';
import { searchRagged } from './ragged';
import { roleRuleFor } from './role-rules';
import { type Found, search } from './search';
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

/** What holds for a kernel whatever the user sets. */
type Studied = Omit<Problem, 'known' | 'device' | 'dimensions'>;

function study(model: ProgramModel | undefined, kernel: KernelInfo): Studied {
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
  const barriers = () => (hasBody ? barriersOf(model, kernel) : 'none');
  return { kernel, numbers, buffers, roles, survey, observer, barriers };
}

function problemOf(studied: Studied, known: KnownLaunch, device: DeviceTraits): Problem {
  const { kernel, survey } = studied;
  const requiredAxes = (kernel.requiredGroupSize?.findLastIndex((size) => size > 1) ?? 0) + 1;
  const dimensions =
    known.global?.length ??
    known.local?.length ??
    known.offset?.length ??
    Math.max(1, survey.positions.findLastIndex((asked) => asked.size > 0) + 1, requiredAxes);
  return { ...studied, known, device, dimensions };
}

function notesOn(problem: Problem, { sheared, hasTooManyGroups }: Found): Note[] {
  const { kernel, known } = problem;
  const notes: Note[] = sheared.map((name) => ({
    kind: 'guess-shears',
    kernel: kernel.name,
    message: `No guess lets ${kernel.name} follow the rows of ${name} (${known.shapes[name]?.join(' × ')}) and stay in bounds, so it uses rows of another length. Set its sizes, or check the shapes.`,
  }));
  if (hasTooManyGroups && (!known.global || isGroupFree(problem))) {
    const message = `${kernel.name} seems to be written for one work-group, and these sizes need several, which may race. A barrier orders only its own group. Use smaller sizes.`;
    notes.push({ kind: 'guess-races', kernel: kernel.name, message });
  }
  return notes;
}

function guessLaunch(problem: Problem, found = search(problem)): LaunchGuess {
  const { proposal } = found;
  const notes = notesOn(problem, found);
  const { global, local, offset } = proposal.geometry;
  const args = problem.kernel.args.flatMap((arg, index) => {
    const guess = guessArgument(problem, proposal, arg, index + 1);
    return guess ? [[arg.name, guess] as const] : [];
  });
  return {
    global,
    ...(local && { local }),
    ...(offset && { offset }),
    ...(notes.length > 0 && { notes }),
    args: Object.fromEntries(args),
  };
}

/** Proposes launches for the kernels of one program. Without a model, as for a saved binary, only names and types count. */
export function createGuesser(model?: ProgramModel): Guesser {
  const studies = new WeakMap<KernelInfo, Studied>();
  const studied = (kernel: KernelInfo) => {
    const found = studies.get(kernel) ?? study(model, kernel);
    studies.set(kernel, found);
    return found;
  };
  // A rerun asks for the same guess, so each kernel's last one is kept.
  const latest = new Map<string, { question: string; guess: LaunchGuess }>();
  return {
    guess(kernel, known, device) {
      const question = JSON.stringify([known, kernel, device]);
      const earlier = latest.get(kernel.name);
      const guess =
        earlier?.question === question ? earlier.guess : guessLaunch(problemOf(studied(kernel), known, device));
      latest.set(kernel.name, { question, guess });
      return guess;
    },
    guessRagged(kernel, known, device) {
      const ragged = searchRagged(problemOf(studied(kernel), known, device));
      if (!ragged) return undefined;
      const sizes = Object.fromEntries([...ragged.sizes].map(([{ name }, size]) => [name, size]));
      return { ...guessLaunch(ragged.problem, ragged.found), sizes };
    },
    casts: (kernel, arg) => (arg.element?.sizeBytes === 1 ? castScalars(studied(kernel).survey, arg) : []),
    use: model ? createArgUse(model) : () => undefined,
  };
}
