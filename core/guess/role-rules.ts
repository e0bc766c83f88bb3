// What an integer argument is for. The body decides, and the name settles what the body leaves open.
import type { ScalarInput } from './inputs';
import { type Role, roleByName } from './names';
import { overlaps, unionOf } from './trace/sources';
import type { Uses } from './trace/trace';

/** What the body does with one input. */
export type Usage = (use: keyof Uses) => boolean;

export const usageOf =
  ({ source }: Pick<ScalarInput, 'source'>, uses: Uses): Usage =>
  (use) =>
    overlaps(source, unionOf([uses[use]].flat()));

interface RoleRule {
  name: string;
  role: Role;
  /** `named` is the role that the input's name suggests. */
  applies(is: Usage, named: Role | undefined): boolean;
}

const isLowerLimit: RoleRule['applies'] = (is, named) =>
  is('floor') && !is('ceiling') && !is('scale') && named !== 'extent';

const byNameAlone = (role: Role): RoleRule => ({
  name: `only the name says ${role}`,
  role,
  applies: (_, named) => named === role,
});

const otherwise: RoleRule = { name: 'any other integer', role: 'other', applies: () => true };

/** The first rule that applies gives the role. test/unit/guess/golden-launches.txt shows what a change moves. */
export const roleRules: readonly RoleRule[] = [
  { name: 'named as a flag', role: 'flag', applies: (is, named) => named === 'flag' && !is('limit') && !is('scale') },
  { name: 'named as an offset', role: 'offset', applies: (is, named) => named === 'offset' && !is('scale') },
  { name: 'named as the group size', role: 'groupSize', applies: (_, named) => named === 'groupSize' },
  { name: 'named as the group count', role: 'groupCount', applies: (_, named) => named === 'groupCount' },
  { name: 'a count of bits to shift by', role: 'other', applies: (is) => is('shift') && !is('axisLimit') },

  {
    name: 'a border that work-items skip',
    role: 'small',
    applies: (is, named) => isLowerLimit(is, named) && is('margin'),
  },
  { name: 'a lower limit of the position', role: 'offset', applies: isLowerLimit },
  {
    name: 'an upper limit of the position',
    role: 'extent',
    applies: (is, named) => is('axisLimit') && (!is('margin') || is('axisPitch') || named === 'extent'),
  },

  {
    name: 'iterations that move an address',
    role: 'small',
    applies: (is, named) => named === 'repeats' && is('address'),
  },
  { name: 'named as iterations', role: 'repeats', applies: (_, named) => named === 'repeats' },
  { name: 'named as a radius or a filter length', role: 'small', applies: (_, named) => named === 'small' },
  { name: 'the limit of a loop over neighbours', role: 'small', applies: (is) => is('window') && !is('axisPitch') },
  {
    name: 'both ends of a loop',
    role: 'small',
    applies: (is, named) => is('limit') && is('margin') && !is('scale') && named !== 'extent',
  },
  {
    name: 'the limit of a loop over an array',
    role: 'extent',
    applies: (is, named) => is('limit') && (is('address') || named === 'extent'),
  },
  { name: 'the limit of any other loop', role: 'repeats', applies: (is) => is('limit') },

  {
    name: 'a factor of a position that is then tested',
    role: 'increment',
    applies: (is, named) => is('stepSize') && !is('axisPitch') && named !== 'extent',
  },
  { name: 'a factor named as an extent', role: 'extent', applies: (is, named) => is('scale') && named === 'extent' },
  {
    name: 'a factor named as an increment',
    role: 'increment',
    applies: (is, named) => is('scale') && named === 'increment',
  },
  { name: 'any other factor', role: 'pitch', applies: (is) => is('scale') },
  {
    name: 'a divisor that splits an index',
    role: 'extent',
    applies: (is, named) => is('divisor') && (is('address') || named !== undefined),
  },
  { name: 'any other divisor', role: 'other', applies: (is) => is('divisor') },

  { name: 'a margin named as an extent', role: 'small', applies: (is, named) => is('margin') && named === 'extent' },
  { name: 'a margin named as a pitch', role: 'increment', applies: (is, named) => is('margin') && named === 'pitch' },
  { name: 'where a count starts', role: 'offset', applies: (is) => is('margin') },

  { name: 'named as a pitch, with no rows to keep apart', role: 'extent', applies: (_, named) => named === 'pitch' },
  byNameAlone('extent'),
  byNameAlone('increment'),

  { name: 'added to an address', role: 'offset', applies: (is) => is('offset') },
  { name: 'decides how often a loop runs', role: 'repeats', applies: (is) => is('repeat') },
  { name: 'tested for truth or equality', role: 'flag', applies: (is) => is('matched') },
  otherwise,
];

export function roleRuleFor(input: ScalarInput, uses: Uses): RoleRule {
  const { name } = input;
  // In `size.offset`, the field says more than the struct.
  const named = roleByName(name.slice(name.indexOf('.') + 1)) ?? roleByName(name);
  const is = usageOf(input, uses);
  return roleRules.find((rule) => rule.applies(is, named)) ?? otherwise;
}
