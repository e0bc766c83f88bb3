// Says what is worth changing, and how. A kernel with little to gain gets nothing.
import { formatCount, plural } from '../format';
import { sum } from '../measure/statistics';
import type { Fix } from '../outcome';
import { elementBytesOf } from '../record/names';
import type { Statement } from '../source/ast';
import { elementCount } from '../types/cl-type';
import { bankBytes, bankCount, idle, sectorBytes } from './hardware';
import type { Mark } from './outline';
import type { Remedies } from './remedies';
import type { ProfileAdvice, ProfileHint } from './result';
import { stridesOf } from './stride';
import type { CountedAccess, StepSummary } from './summary';
import type { Specimen } from './tally';
import { costText, lineKey, meanText, onLine, shareText, turnsText, unitNames } from './words';

/** Shares of a step's cost. */
const worthSaying = { memory: 0.05, divergence: 0.15 };
/** Of units to the fewest. Addresses that follow no pattern always collide now and then, so they get more room. */
const leastExcess = { regular: 1.75, global: 3, local: 6, constant: 3 };
/** A table this small stays in the nearest cache. */
const cachedBytes = 4096;

const verbs = { read: 'read', write: 'written', atomic: 'updated' };

interface Finding {
  how: string;
  remedy: string;
  fixes?: Fix[];
}

const apartText = (bytes: number) => `${plural(Math.abs(bytes), 'byte')} apart`;

/** Two rows of a padded tile often share one bank, and no padding suits both its rows and its columns. */
function fewLanesCollide({ offsets }: Specimen): boolean {
  const words = new Set(offsets.flatMap((offset) => (offset === idle ? [] : Math.floor(offset / bankBytes))));
  return words.size > 1 && new Set([...words].map((word) => word % bankCount)).size > 0.8 * words.size;
}

function isWorthSaying({ profile, specimen, builtIn }: CountedAccess, _: number, all: CountedAccess[]): boolean {
  const { space, buffer, units, ideal, requests, strideBytes, bytesPerLane, operation } = profile;
  if (operation === 'atomic' && strideBytes === undefined) return false;
  if (builtIn?.startsWith('async_') && strideBytes === bytesPerLane) return false;
  if (units < ideal * leastExcess[strideBytes === undefined ? space : 'regular']) return false;
  if (space === 'constant') return true;
  if (space === 'local') return units > 2 * ideal || !fewLanesCollide(specimen);
  // Two halves that together cover their sectors are fetched once, and then come from the cache.
  const alike = all.filter(
    ({ profile: each }) => each.buffer === buffer && each.operation === operation && each.strideBytes === strideBytes,
  );
  const isCovered = sum(alike.map((each) => each.profile.bytesPerLane)) >= Math.abs(strideBytes ?? Infinity);
  if (isCovered && profile.rowStrideBytes === undefined && units <= 2 * ideal) return false;
  return units - ideal >= 2 * requests && (operation !== 'read' || specimen.object.sizeBytes > cachedBytes);
}

function globalFinding(access: CountedAccess, summary: StepSummary, remedies: Remedies): Finding {
  const { profile, specimen, node, builtIn } = access;
  const { strideBytes: stride, rowStrideBytes, bytesPerLane, pieceBytes, operation } = profile;
  if (stride === undefined) {
    return {
      how: 'at scattered places',
      remedy: 'Order the work or the data so that neighbouring work-items use neighbouring elements.',
    };
  }
  if (stride === bytesPerLane && bytesPerLane > pieceBytes) {
    const remedy = builtIn?.startsWith('v')
      ? `\`${builtIn}\` cannot count on alignment. If the data is aligned, use a pointer to the vector type.`
      : 'Keep each field, or each 16 bytes, in an array of its own.';
    return { how: `in pieces of ${plural(pieceBytes, 'byte')}, ${apartText(stride)}`, remedy };
  }
  if (Math.abs(stride) <= bytesPerLane) {
    return rowStrideBytes === undefined
      ? {
          how: 'in short runs',
          remedy: `Make each run at least ${sectorBytes} bytes long, and start it at a multiple of that.`,
        }
      : {
          how: `in rows of the group that lie ${apartText(rowStrideBytes)}`,
          remedy: 'Make the group wider in dimension 0, so that a warp stays within one row.',
          fixes: remedies.widerGroup(),
        };
  }
  const how = apartText(stride);
  if (node.kind === 'member' && Math.abs(stride) <= 8 * sectorBytes)
    return { how, remedy: "Keep each field in an array of its own, so that neighbours' values lie side by side." };
  if (remedies.launch.global.filter((extent) => extent > 1).length < 2 || Math.abs(stride) < sectorBytes) {
    const { length } = summary.loops;
    const isChunked = length > 0 && profile.lanes > elementCount(remedies.launch.global);
    return {
      how,
      remedy: isChunked
        ? 'Let neighbouring work-items take neighbouring elements in each turn: step by `get_global_size(0)`, or store the data by columns.'
        : `Store the data so that neighbouring work-items use neighbouring elements${Math.abs(stride) <= 16 && bytesPerLane === elementBytesOf(specimen.object) ? ", or move each one's values as one vector" : ''}.`,
    };
  }
  const strided = summary.accesses.filter(({ profile: each }) => each.space === 'global' && each.strideBytes !== 0);
  const lanesIf = (isFar: boolean) =>
    sum(
      strided.map(({ profile: each }) =>
        Math.abs(each.strideBytes ?? 0) > each.bytesPerLane === isFar ? each.lanes : 0,
      ),
    );
  if (lanesIf(true) > 1.5 * lanesIf(false)) {
    return {
      how,
      remedy: 'A warp runs along dimension 0, so let `get_global_id(0)` pick the column.',
      fixes: [...remedies.swappedIds(), ...remedies.narrowerGroup()],
    };
  }
  return {
    how,
    remedy: `Go through a tile, such as \`local float tile[32][32]\`: fill it along rows, wait at a barrier, and take its columns, so that \`${profile.buffer}\` is ${verbs[operation]} along rows too.`,
    fixes: remedies.narrowerGroup(),
  };
}

function localFinding(access: CountedAccess, summary: StepSummary, remedies: Remedies): Finding {
  const { strideBytes: stride, rowStrideBytes, bytesPerLane } = access.profile;
  const fixes = remedies.paddedRow(access, summary.accesses);
  if (stride === 0 && access.profile.operation === 'atomic')
    return {
      how: 'at one place, by one lane at a time',
      remedy: 'Add up in a private variable first, or keep several counters.',
    };
  const strides = access.specimens.flatMap(
    ({ offsets, warp }) => stridesOf(offsets, warp, remedies.launch.local).strideBytes ?? [],
  );
  const isVaried = new Set(strides).size > 2;
  const isAcrossRows = stride !== undefined && Math.abs(stride) <= bytesPerLane && rowStrideBytes !== undefined;
  const how =
    stride === undefined
      ? 'at places that share banks'
      : isAcrossRows
        ? `in rows of the group that lie ${apartText(rowStrideBytes)}, in the same banks`
        : `${isVaried ? 'as much as ' : ''}${apartText(stride)}, so lanes share banks`;
  if (fixes.length > 0) return { how, remedy: 'Pad each row, so that a column spreads over the banks.', fixes };
  const isColumn = isAcrossRows || (!isVaried && Math.abs(stride ?? 0) >= 16 * bankBytes);
  const remedy = isColumn
    ? 'Make each row one element longer than it needs to be, so that a column spreads over the banks.'
    : `Let neighbouring work-items use neighbouring elements.${isVaried ? ' In a tree, that is `a[id] += a[id + gap]`, with a gap that halves.' : ''}`;
  return { how, remedy };
}

function accessAdvice(summary: StepSummary, remedies: Remedies): ProfileAdvice[] {
  // Accesses to one array that waste in one way are judged together, and named at the worst on each line.
  const kindOf = ({ profile }: CountedAccess) => `${profile.space} ${profile.buffer}`;
  const wasteful = summary.accesses.filter(isWorthSaying).sort((a, b) => b.profile.wasteShare - a.profile.wasteShare);
  const wasteOf = (accesses: CountedAccess[]) => sum(accesses.map(({ profile }) => profile.wasteShare));
  const said = new Set<string>();
  const remedyLines = new Map<string, number>();
  return wasteful.flatMap((access): ProfileAdvice[] => {
    const { profile } = access;
    const { file, line, column, space, buffer, operation } = profile;
    const alike = wasteful.filter((each) => kindOf(each) === kindOf(access));
    const wasteShare = wasteOf(alike.filter((each) => lineKey(each.profile) === lineKey(profile)));
    const key = `${kindOf(access)} ${lineKey(profile)}`;
    if (said.has(key) || wasteOf(alike) < worthSaying.memory) return [];
    if (alike[0] !== access && wasteShare < worthSaying.memory) return [];
    said.add(key);
    const {
      how,
      remedy,
      fixes = [],
    } = space === 'constant'
      ? {
          how: 'at different places, and constant memory serves one at a time',
          remedy: 'Make it `global const`, or copy it to `local` memory.',
        }
      : (space === 'global' ? globalFinding : localFinding)(access, summary, remedies);
    const remedyKey = JSON.stringify([file, remedy, fixes]);
    const earlier = remedyLines.get(remedyKey);
    remedyLines.set(remedyKey, earlier ?? line);
    return [
      {
        kind: space === 'local' ? 'bank-conflict' : 'uncoalesced',
        file,
        line,
        column,
        message: `\`${buffer}\` is ${verbs[operation]} ${how}: ${costText(profile)}. ${earlier ? `The remedy ${earlier === line ? 'is the same' : `at line ${earlier} applies here too`}.` : remedy}`,
        summary: `${buffer}: ${meanText(profile.units / profile.ideal)}× the ${unitNames[space][1]}`,
        wasteShare,
        fixes: earlier ? [] : fixes,
      },
    ];
  });
}

/** Charges each mark's idle lanes to the branch that left them idle. */
function branchAdvice(summary: StepSummary): ProfileAdvice[] {
  const { marks, outline, warpWidth } = summary;
  const packingOf = (mark: Mark) => (marks.get(mark)?.packedWarps ?? 1) / (marks.get(mark)?.warps ?? 1);
  const outerOf = ({ outer, functionName }: Mark) =>
    outer ?? outline.callers.get(functionName)?.toSorted((a, b) => packingOf(a) - packingOf(b))[0];
  const causes = new Map<Statement, { waste: number; lanes: number; warps: number }>();
  for (const [mark, { cost }] of marks) {
    const chain = new Set([mark]);
    for (const each of chain) chain.add(outerOf(each) ?? each);
    const lossOf = (each: Mark) => (each.outer ? packingOf(each) / packingOf(each.outer) : 1);
    const [cause] = [...chain].sort((a, b) => lossOf(a) - lossOf(b));
    if (!cause?.branch || lossOf(cause) > 0.75) continue;
    const known = causes.get(cause.branch) ?? { waste: 0, lanes: 0, warps: 0 };
    const { lanes = 0, warps = 0 } = cause === mark ? (marks.get(mark) ?? {}) : {};
    const waste = cost * (1 - packingOf(mark));
    causes.set(cause.branch, { waste: known.waste + waste, lanes: known.lanes + lanes, warps: known.warps + warps });
  }
  return [...causes].flatMap(([branch, { waste, lanes, warps }]): ProfileAdvice[] => {
    const wasteShare = waste / summary.cost;
    if (wasteShare < worthSaying.divergence) return [];
    const active = `${meanText(lanes / warps)} of a warp's ${warpWidth} lanes`;
    const [loop] = ['for', 'while', 'do'].includes(branch.kind) ? onLine(summary.loops, branch.position) : [];
    const message = loop
      ? `This loop makes ${turnsText(loop)}, and a warp waits for its longest: ${active} are active. Give neighbouring work-items like amounts of work, or share each long loop among them.`
      : `Neighbouring work-items take different ways here: ${active} are active on average, and the rest wait. Give the work to items that sit side by side, as \`if (id < count)\` does, so that whole warps take one way.`;
    const summaryText = `${shareText(lanes / warps / warpWidth)} of lanes active`;
    return [{ kind: 'divergence', ...branch.position, message, summary: summaryText, wasteShare, fixes: [] }];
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
  [...accessAdvice(summary, remedies), ...branchAdvice(summary), ...smallGroupAdvice(summary, remedies)].sort(
    (a, b) => b.wasteShare - a.wasteShare,
  );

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
      ? 'Launch a few thousand groups, and let each work-item first add up many values in a loop that steps by `get_global_size(0)`.'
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
