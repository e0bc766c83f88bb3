import { roundUp } from '../numbers';
import { proposalFor, pitchStep, withNumbers } from './proposal';
import type { ScalarInput } from './inputs';
import type { Proposal, Choice, Problem } from './problem';
import { isCertain, roundSizes, snapped, spanOf } from './shapes';
import { fromAnyInput, overlaps, type Sources, unionOf } from './trace/sources';
import type { AccessTerm } from './trace/trace';

const maxRounds = 3;
const maxElementsPerItem = 16;
const totalSpan = (terms: AccessTerm[]) => terms.reduce((sum, term) => sum + spanOf(term), 0);
const allAccesses = ({ trace }: Proposal) => [...trace.accesses.values()].flat().filter(isCertain);

/** Raises each pitch until what it strides over fits between two rows. */
function growPitches(problem: Problem, proposal: Proposal): Choice | undefined {
  const pitches = problem.numbers.filter(
    (input) => problem.roles.get(input) === 'pitch' && !(input.name in problem.known.scalars),
  );
  const allPitches = unionOf(pitches.map(({ source }) => source));
  const round = roundSizes(problem, proposal).flatMap((size) => [1, 2, 4, 8, 16].map((bytes) => size * bytes));
  const grown = new Map<ScalarInput, number>();
  for (const { terms, type, constantBytes, sources } of allAccesses(proposal)) {
    const inner = terms.filter((term) => !overlaps(term.scaledBy, allPitches));
    const own = (input: ScalarInput, done: Sources) =>
      terms.filter((term) => (term.scaledBy & allPitches & ~done) === input.source);
    const firstAxis = (input: ScalarInput) =>
      Math.min(
        ...terms.filter((term) => overlaps(term.scaledBy, input.source)).map((term) => term.unknown.axis ?? 0.5),
      );
    const waiting = pitches
      .filter((input) => overlaps(input.source, sources))
      .sort((a, b) => firstAxis(a) - firstAxis(b) || 0);
    let span =
      totalSpan(inner) +
      type.sizeBytes +
      (inner.length === 0 && constantBytes < 8 * type.sizeBytes ? constantBytes : 0);
    let done = 0n;
    for (let input; (input = waiting.find((entry) => own(entry, done).length > 0)); done |= input.source) {
      const value = proposal.numbers.get(input) ?? 1;
      const strided = own(input, done);
      const unit = Math.min(...strided.map((term) => Math.abs(term.factor))) / value;
      const needed = roundUp(span / unit, pitchStep(problem.survey, input));
      if (needed > (grown.get(input) ?? value) && needed < Infinity) grown.set(input, snapped(needed, round));
      span += (totalSpan(strided) * (grown.get(input) ?? value)) / value;
      // A stride that is the product of two pitches is measured again once the inner one is right.
      if (grown.has(input) && terms.some((term) => overlaps(term.scaledBy, input.source) && !strided.includes(term)))
        break;
    }
  }
  return grown.size > 0 ? withNumbers(proposal.choice, grown) : undefined;
}

/** An unguarded work-item that writes several elements of a matrix needs fewer of its kind. */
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
