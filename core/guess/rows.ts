import { roundUp } from '../numbers';
import { proposalFor, pitchStep, withNumbers } from './proposal';
import type { ScalarInput } from './inputs';
import { type Choice, type Problem, type Proposal, sourcesWithRole } from './problem';
import { isCertain, roundSizes, rowBytesOf, snapped, spanOf } from './shapes';
import { fromAnyInput, overlaps, type Sources, unionOf } from './trace/sources';
import type { Access, AccessTerm } from './trace/trace';

const maxRounds = 3;
const maxElementsPerItem = 16;
const totalSpan = (terms: AccessTerm[]) => terms.reduce((sum, term) => sum + spanOf(term), 0);
const allAccesses = ({ trace }: Proposal) => [...trace.accesses.values()].flat().filter(isCertain);

/**
 * The terms of an address, cut off where a limit stops them. A position made of a group, or a loop's trip, and a place
 * inside the group has two terms, whose own ranges reach to the next multiple of the group's size.
 */
function guardedTerms({ terms, constantBytes, endBytes, type, sources }: Access, proposal: Proposal): AccessTerm[] {
  const { geometry, sides, numbers } = proposal;
  let guarded = terms;
  for (const local of terms.filter(({ unknown, factor }) => unknown.meaning === 'local' && factor > 0)) {
    const { axis = 0 } = local.unknown;
    const size = geometry.local?.[axis] ?? 1;
    const whole = guarded.find(
      ({ unknown, factor }) => factor === local.factor * size && (unknown.meaning === 'trip' || unknown.axis === axis),
    );
    if (!whole || whole === local) continue;
    const loopLimits = [...numbers].flatMap(([{ source }, value]) => (overlaps(source, sources) ? value : []));
    const count = whole.range[1] * size + local.range[1] + 1;
    const limit = (whole.unknown.meaning === 'trip' ? loopLimits : [sides[axis] ?? 1]).find(
      (value) => value < count && value > count - size,
    );
    if (limit)
      guarded = [...guarded.filter((term) => term !== whole && term !== local), { ...local, range: [0, limit - 1] }];
  }
  // The end of the access does take the guards into account, so it shows whether they apply here.
  const end = guarded.reduce((sum, { factor, range }) => sum + factor * range[factor > 0 ? 1 : 0], constantBytes);
  return endBytes <= end + type.sizeBytes ? guarded : terms;
}

/** Raises each pitch until what it strides over fits between two rows. */
function growPitches(problem: Problem, proposal: Proposal): Choice | undefined {
  const pitches = problem.numbers.filter(
    (input) => problem.roles.get(input) === 'pitch' && !(input.name in problem.known.scalars),
  );
  const allPitches = unionOf(pitches.map(({ source }) => source));
  const setPitches = sourcesWithRole(problem, 'pitch') & ~allPitches;
  const round = roundSizes(problem, proposal).flatMap((size) => [1, 2, 4, 8, 16].map((bytes) => size * bytes));
  const grown = new Map<ScalarInput, number>();
  const lists = pitches.length > 0 ? [...proposal.trace.accesses.values()] : [];
  for (const [access, siblings] of lists.flatMap((list) =>
    list.filter(isCertain).map((each) => [each, list] as const),
  )) {
    const { type, constantBytes, sources } = access;
    const terms = guardedTerms(access, proposal);
    const axisOf = ({ unknown }: AccessTerm) => unknown.axis ?? 0.5;
    const lastOpenAxis = Math.max(...terms.filter((term) => overlaps(term.scaledBy, allPitches)).map(axisOf));
    // A pitch that is set already, on a later axis, steps over the open ones and does not lie between their rows.
    const isOuter = (term: AccessTerm) =>
      overlaps(term.scaledBy, setPitches) && axisOf(term) > lastOpenAxis && Math.abs(term.factor) > type.sizeBytes;
    const inner = terms.filter((term) => !overlaps(term.scaledBy, allPitches) && !isOuter(term));
    // A constant below the finest step picks a channel or a field, and belongs to the row.
    const finestStep = inner.length > 0 ? Math.min(...inner.map(({ factor }) => Math.abs(factor))) : 8 * type.sizeBytes;
    const own = (input: ScalarInput, done: Sources) =>
      terms.filter((term) => (term.scaledBy & allPitches & ~done) === input.source);
    const firstAxis = (input: ScalarInput) =>
      Math.min(...terms.filter((term) => overlaps(term.scaledBy, input.source)).map(axisOf));
    const waiting = pitches
      .filter((input) => overlaps(input.source, sources))
      .sort((a, b) => firstAxis(a) - firstAxis(b) || 0);
    let span =
      totalSpan(inner) + type.sizeBytes + (constantBytes > 0 && constantBytes < finestStep ? constantBytes : 0);
    let done = 0n;
    for (let input; (input = waiting.find((entry) => own(entry, done).length > 0)); done |= input.source) {
      const value = proposal.numbers.get(input) ?? 1;
      const strided = own(input, done);
      const unit = Math.min(...strided.map((term) => rowBytesOf(proposal, term, siblings))) / value;
      const needed = roundUp(span / unit, pitchStep(problem.survey, input));
      if (needed > (grown.get(input) ?? value) && needed < Infinity)
        grown.set(
          input,
          inner.length > 0 || done !== 0n
            ? snapped(
                needed,
                round.filter((size) => (size * unit) % type.sizeBytes === 0),
              )
            : needed,
        );
      span += (totalSpan(strided) * (grown.get(input) ?? value)) / value;
      // A stride that is the product of two pitches is measured again once the inner one is right.
      if (grown.has(input) && terms.some((term) => overlaps(term.scaledBy, input.source) && !strided.includes(term)))
        break;
    }
  }
  return grown.size > 0 ? withNumbers(proposal.choice, grown) : undefined;
}

/** When each unguarded work-item writes several elements of a matrix, fewer work-items cover it. */
function shareRows(problem: Problem, proposal: Proposal): Choice | undefined {
  const { choice, isGuarded, sides } = proposal;
  const elementsPerItem = [...choice.elementsPerItem];
  for (const { kind, terms, type } of allAccesses(proposal)) {
    const pitched = terms.filter((term) => overlaps(term.scaledBy, fromAnyInput) && spanOf(term) > 0);
    const input = problem.numbers.find((entry) =>
      pitched.every((term) => (term.scaledBy & fromAnyInput) === entry.source),
    );
    if (kind === 'read' || pitched.length === 0 || !input || problem.roles.get(input) !== 'extent') continue;
    const bytes = (type.kind === 'array' ? type.element : type).sizeBytes;
    const rowBytes = Math.min(
      (proposal.numbers.get(input) ?? 1) * bytes,
      ...pitched.map((term) => Math.abs(term.factor)),
    );
    const inner = terms.filter((term) => !pitched.includes(term));
    for (const term of terms) {
      const { axis, meaning } = term.unknown;
      if (axis === undefined || meaning === 'local' || isGuarded[axis]) continue;
      const covered = Math.abs(term.factor) * (term.range[1] + 1);
      const ratio = covered / rowBytes / (inner.includes(term) ? 1 : (sides[axis] ?? 1));
      const perItem = Math.floor(ratio * (choice.elementsPerItem[axis] ?? 1));
      if (ratio >= 2 && perItem <= maxElementsPerItem && term.range[1] > 0)
        elementsPerItem[axis] = Math.max(elementsPerItem[axis] ?? 1, perItem);
    }
  }
  const isChanged = elementsPerItem.some((count, axis) => count !== choice.elementsPerItem[axis]);
  return isChanged ? { ...choice, elementsPerItem } : undefined;
}

/** The proposal for a choice, once no two rows of an array overlap. */
export function withRowsApart(problem: Problem, choice: Choice): Proposal {
  let proposal = proposalFor(problem, choice);
  const shared = problem.known.global ? undefined : shareRows(problem, proposal);
  if (shared) proposal = proposalFor(problem, shared);
  for (let round = 0; round < maxRounds; round++) {
    const grown = growPitches(problem, proposal);
    if (!grown) break;
    proposal = proposalFor(problem, grown);
  }
  // Pitches are worked out afresh whenever the sizes change.
  return { ...proposal, choice: shared ?? choice };
}
