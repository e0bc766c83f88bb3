// Says what is worth changing, and how. A kernel with little to gain gets nothing.
import { formatCount, plural } from '../format';
import { sum } from '../measure/statistics';
import type { Expression, Statement } from '../source/ast';
import { isLoop } from '../source/walk';
import { elementCount } from '../types/cl-type';
import { accessAdvice } from './memory-advice';
import type { Mark } from './outline';
import type { Remedies } from './remedies';
import type { ProfileAdvice, ProfileHint } from './result';
import type { StepSummary } from './summary';
import { meanText, onLine, shareText, turnsText } from './words';

/** Of a step's cost. Nearly every kernel has some idle lanes. */
const leastWaste = 0.15;
/** Fewer cannot be packed much closer. */
const leastWarps = 4;

/** Charges each mark's idle lanes to the branch that left them idle. */
function branchAdvice(summary: StepSummary): ProfileAdvice[] {
  const { marks, outline, warpWidth } = summary;
  const packingOf = (mark: Mark) => (marks.get(mark)?.packedWarps ?? 1) / (marks.get(mark)?.warps ?? 1);
  const outerOf = ({ outer, functionName }: Mark) =>
    outer ?? outline.callers.get(functionName)?.toSorted((a, b) => packingOf(a) - packingOf(b))[0];
  const branchOf = ({ branch, functionName }: Mark) => branch ?? outline.choosers.get(functionName);
  const lossOf = (mark: Mark) => (branchOf(mark) ? packingOf(mark) / packingOf(outerOf(mark) ?? mark) : 1);
  const causes = new Map<Statement | Expression, { waste: number; lanes: number; warps: number }>();
  for (const [mark, { cost }] of marks) {
    const chain = new Set([mark]);
    for (const each of chain) chain.add(outerOf(each) ?? each);
    const [cause] = [...chain].sort((a, b) => lossOf(a) - lossOf(b));
    const branch = cause && branchOf(cause);
    if (!branch || lossOf(cause) > 0.75) continue;
    const known = causes.get(branch) ?? { waste: 0, lanes: 0, warps: 0 };
    const { lanes = 0, warps = 0 } = cause === mark ? (marks.get(mark) ?? {}) : {};
    const waste = cost * (1 - packingOf(mark));
    causes.set(branch, { waste: known.waste + waste, lanes: known.lanes + lanes, warps: known.warps + warps });
  }
  return [...causes].flatMap(([branch, { waste, lanes, warps }]): ProfileAdvice[] => {
    const wasteShare = waste / summary.cost;
    if (wasteShare < leastWaste || warps < leastWarps) return [];
    const active = `${meanText(lanes / warps)} of a warp's ${warpWidth} lanes`;
    const [loop] = isLoop(branch) ? onLine(summary.loops, branch.position) : [];
    const message = loop
      ? `This loop makes ${turnsText(loop)}, and a warp waits for its longest: ${active} are active. Give neighbouring work-items like amounts of work, or share each long loop among them.`
      : `Neighbouring work-items take different ways here: ${active} are active on average, and the rest wait. Give the work to items that sit side by side, as \`if (id < count)\` does, so that whole warps take one way.`;
    const summaryText = `${shareText(lanes / warps / warpWidth)} of lanes active`;
    return [{ kind: 'divergence', ...branch.position, message, summary: summaryText, wasteShare, fixes: [] }];
  });
}

/** A loop that one work-item runs for its whole group has no neighbours to be packed with, so it is found apart. */
function serialAdvice(summary: StepSummary): ProfileAdvice[] {
  const { marks, outline, warpWidth } = summary;
  if (summary.takesWorkInTurns) return [];
  return outline.loops.flatMap(({ node, outer, body }): ProfileAdvice[] => {
    const [entered, turned] = [marks.get(outer), marks.get(body)];
    const first = marks.get(outline.marks.find(({ functionName }) => functionName === body.functionName) ?? outer);
    if (!entered || !turned || !first || first.lanes < 0.5 * warpWidth * first.warps) return [];
    const isAlone = entered.lanes === entered.warps && entered.packedWarps === entered.warps;
    const wasteShare = (turned.cost / summary.cost) * (1 - 1 / warpWidth);
    if (!isAlone || turned.lanes < warpWidth * entered.lanes || wasteShare < 2 * leastWaste) return [];
    const message = `One work-item makes this loop's ${meanText(turned.lanes / entered.lanes)} turns while the rest of its group waits. Share the turns among the group. For a sum, use a tree: \`a[id] += a[id + gap]\`, with a gap that halves.`;
    return [{ kind: 'divergence', ...node.position, message, summary: 'one lane active', wasteShare, fixes: [] }];
  });
}

function smallGroupAdvice({ warpWidth }: StepSummary, remedies: Remedies): ProfileAdvice[] {
  const { global, local } = remedies.launch;
  const size = elementCount(local);
  const share = size / (warpWidth * Math.ceil(size / warpWidth));
  if (share > 0.75 || elementCount(global) < 16 * warpWidth) return [];
  return [
    {
      kind: 'divergence',
      ...remedies.kernelPosition,
      message: `A group has ${plural(size, 'work-item')}, so ${shareText(1 - share)} of its warps' lanes never have work. Make its size a multiple of ${warpWidth}.`,
      summary: `groups of ${size} leave ${shareText(1 - share)} of lanes idle`,
      wasteShare: 1 - share,
      fixes: remedies.largerGroup(warpWidth),
    },
  ];
}

export const adviceFor = (summary: StepSummary, remedies: Remedies): ProfileAdvice[] =>
  [
    ...accessAdvice(summary, remedies),
    ...branchAdvice(summary),
    ...serialAdvice(summary),
    ...smallGroupAdvice(summary, remedies),
  ].sort((a, b) => b.wasteShare - a.wasteShare);

/** Below this many work-items, more work for each would leave a large GPU partly idle. */
const manyItems = 2 ** 21;

/** Memory is kept busy by loads that are under way, and a group at a barrier has none. */
export function hintsFor(summary: StepSummary, remedies: Remedies, launches: number): ProfileHint[] {
  const items = launches * elementCount(remedies.launch.global);
  const inGlobal = summary.accesses.flatMap(({ profile }) => (profile.space === 'global' ? profile : []));
  const bytesOf = (isRead: boolean) =>
    sum(inGlobal.map((each) => ((each.operation === 'read') === isRead ? each.lanes * each.bytesPerLane : 0))) / items;
  const [read] = inGlobal.filter(({ operation }) => operation === 'read').sort((a, b) => b.lanes - a.lanes);
  const isLight = summary.cost / (items / summary.warpWidth) < 100;
  if (!read || !remedies.hasBarrier || !isLight || items < manyItems * launches || bytesOf(true) > 8) return [];
  const amount = `${formatCount(Math.round(bytesOf(true)))} bytes`;
  const remedy =
    bytesOf(false) < bytesOf(true) / 4
      ? 'Launch a few thousand groups, and let each work-item first add up many values, 16 bytes at a time (such as a `float4`), in a loop that steps by `get_global_size(0)`.'
      : 'Let each work-item move several elements, in a loop of fixed length: for example, a group of 32 × 4 for a tile of 32 × 32.';
  const { file, line, column } = read;
  return [
    {
      kind: 'little-work',
      file,
      line,
      column,
      message: `Each work-item reads only ${amount} and then waits at a barrier, which is too little to keep a GPU's memory busy. ${remedy}`,
      summary: `only ${amount} for each work-item`,
      wasteShare: 0,
      fixes: [],
    },
  ];
}
