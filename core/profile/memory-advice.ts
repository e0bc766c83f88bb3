// Advice on accesses that take more sectors, passes or addresses than they need.
import { plural } from '../format';
import { sum } from '../measure/statistics';
import type { Fix } from '../outcome';
import { elementBytesOf } from '../record/names';
import { elementCount } from '../types/cl-type';
import { bankBytes, bankCount, idle, sectorBytes, widestBytes } from './hardware';
import type { Remedies } from './remedies';
import type { ProfileAdvice } from './result';
import { stridesOf } from './stride';
import type { CountedAccess, StepSummary } from './summary';
import type { Specimen } from './tally';
import { costText, lineKey, meanText, unitNames } from './words';

/** Of a step's cost. */
const leastWaste = 0.05;
/** Of units to the fewest. Addresses that follow no pattern always collide now and then, so they get more room. */
const leastExcess = { regular: 1.75, global: 3, local: 6, constant: 3 };
/** A table this small stays in the nearest cache, so looking things up in it is cheap. */
const cachedBytes = 4096;

const verbs = { read: 'read', write: 'written', atomic: 'updated' };

const widerGroupRemedy = 'Make the group wider in dimension 0, so that a warp stays within one row.';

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

function isWorthSaying(
  { profile, specimen, builtIn, usesLanes }: CountedAccess,
  _: number,
  all: CountedAccess[],
): boolean {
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
  // The compiler reads a vector once, however many of its lanes are named.
  if (isCovered && usesLanes && operation === 'read' && Math.abs(strideBytes ?? Infinity) <= widestBytes) return false;
  const isLookup = operation === 'read' && strideBytes === undefined && specimen.object.sizeBytes <= cachedBytes;
  return units - ideal >= 2 * requests && !isLookup;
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
          remedy: widerGroupRemedy,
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
    if (remedies.launch.local[0] === 1) return { how, remedy: widerGroupRemedy, fixes: remedies.widerGroup() };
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

export function accessAdvice(summary: StepSummary, remedies: Remedies): ProfileAdvice[] {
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
    if (said.has(key) || wasteOf(alike) < leastWaste) return [];
    if (alike[0] !== access && wasteShare < leastWaste) return [];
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
