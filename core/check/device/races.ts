import { launchesOf } from '../../plan/plan';
import type { Fault } from '../../record/layout';
import { placeName, type Names } from '../../record/names';
import { codeOf, type FunctionCode } from '../../run/kernel-code';
import type { Remark, RemarkSite } from '../../run/report';
import type { Expression, Statement } from '../../source/ast';
import type { ProgramModel } from '../../source/model';
import { isLoop, walk } from '../../source/walk';
import { atomicOrderOf } from '../atomic-order';
import { atLine, raceDoubts, raceRemedy, raceSentence } from '../sentences';
import { actorOf, capitalised } from '../words';
import type { Observed } from './passes';
import { checkKinds, keyOf } from './shadow';

const isFence = /mem_fence$|^atomic_(work_item_fence|load|store|exchange|compare_exchange|fetch|flag)/;

/** Whether an expression lies in a loop, its own function's or a caller's. */
function mayRepeat(code: FunctionCode[], node: Expression): boolean {
  const { name, body } = code.find(({ expressions }) => expressions.includes(node))?.definition ?? {};
  let repeats = false;
  const statement = (each: Statement) => {
    repeats ||= each.kind === 'goto';
    if (isLoop(each)) walk(each, { expression: (part) => (repeats ||= part === node) });
  };
  if (body) walk(body, { statement });
  const calls = code.flatMap(({ expressions }) =>
    expressions.filter((each) => each.kind === 'call' && each.callee === name),
  );
  const callers = code.filter(({ definition }) => definition.body !== body);
  return repeats || calls.some((call) => mayRepeat(callers, call));
}

function doubtOf(pair: Fault[], names: Names, model: ProgramModel, kernel: string): string | undefined {
  const [a, b] = pair.map((fault) => ({
    position: names.site(fault)?.position,
    writes: names.party(fault).action !== 'reads',
  }));
  const exchange = pair
    .map((fault) => names.site(fault)?.access)
    .find((each) => /xchg|exchange/.test(each?.builtIn ?? ''));
  if (exchange && !(a?.writes && b?.writes)) {
    const read = (a?.writes ? b : a)?.position;
    const comesFirst = /cmp|compare/.test(exchange.builtIn ?? '') && (read?.line ?? 0) <= exchange.node.position.line;
    if (comesFirst || mayRepeat(codeOf(model, [kernel]), exchange.node)) return raceDoubts.firstGuess;
  }
  const hasFence = codeOf(model, [kernel]).some(({ expressions }) =>
    expressions.some((each) => each.kind === 'call' && isFence.test(each.callee)),
  );
  const unknown = { writes: true };
  return hasFence && atomicOrderOf(model, kernel)(a ?? unknown, b ?? unknown) ? raceDoubts.ordered : undefined;
}

function remedyOf(fault: Observed, sites: RemarkSite[], names: Names): string {
  const { first, kind } = fault;
  const object = names.object(first);
  if (object?.buffer?.image) return 'Nothing orders the two: give each pixel one writer, and read another image.';
  if (kind === checkKinds.raceInGroup && sites.some(({ workItem }) => !workItem))
    return 'A copy needs a barrier before it, and wait_group_events after it.';
  const planned = launchesOf(names.plan)[first.launch];
  return raceRemedy({
    isLocal: object?.space === 'local',
    hasRead: sites.some(({ action }) => action === 'reads'),
    isInGroup: kind === checkKinds.raceInGroup,
    chosenGroup:
      planned && !planned.local && planned.global.length > 1 ? names.launches[first.launch]?.local : undefined,
  });
}

function raceRemark(fault: Observed, other: Fault | undefined, names: Names, model: ProgramModel): Remark | undefined {
  const pair = other ? [fault, other] : [fault];
  // A race is shown at its write.
  const rank = (site: RemarkSite) => (site.action === 'reads' ? Infinity : (site.line ?? 0));
  const sites = pair.map((each) => names.party(each)).sort((a, b) => rank(a) - rank(b));
  const [first, second] = sites;
  const object = names.object(fault.first);
  if (!first || !object || (second && first.action === 'reads')) return undefined;
  const element = placeName(object, fault.first.values[0] ?? 0, names.site(fault));
  // With atomics or a race deciding who does what, a second run can go another way.
  const sentence = second
    ? raceSentence(first, second, element)
    : `${capitalised(actorOf(first))} ${first.action} ${element}${atLine(first, first)}, which another work-item also uses. Which one changes from run to run.`;
  const doubt = doubtOf(pair, names, model, names.launches[fault.first.launch]?.kernel ?? '');
  return names.remark(
    doubt ? 'possible-data-race' : 'data-race',
    `${sentence} ${doubt ?? remedyOf(fault, sites, names)}`,
    fault,
    sites,
  );
}

const lineOf = ({ file, line }: RemarkSite) => `${file}:${line}`;

/** Adds another race of the same write. */
function joined(known: Remark, { sites: [, other] = [] }: Remark, count: number): Remark {
  const { sites = [] } = known;
  const isNew = other && !sites.slice(1).some((site) => lineOf(site) === lineOf(other));
  return { ...known, count: (known.count ?? 0) + count, sites: isNew ? [...sites, other] : sites };
}

function withOtherLines(remark: Remark): Remark {
  const [first, , ...others] = remark.sites ?? [];
  if (!first || others.length === 0) return remark;
  const lines = others.toSorted((a, b) => (a.line ?? 0) - (b.line ?? 0)).map((site) => atLine(site, first));
  return { ...remark, message: `${remark.message} That write also races with accesses${lines.join(',')}.` };
}

/** One remark for each memory and line that writes it. Which side a run meets first makes no difference. */
export function raceRemarks(faults: Observed[], names: Names, model: ProgramModel): Remark[] {
  const remarks = new Map<string, Remark>();
  const kinds = [checkKinds.raceOfGroups, checkKinds.raceInGroup];
  const races = kinds.flatMap((kind) => faults.filter((fault) => fault.kind === kind));
  const explained = new Set(
    races.flatMap(({ site, others }) => (others.length > 0 ? [site, ...others.map((other) => other.site)] : [])),
  );
  const counted = new Set<string>();
  for (const fault of races) {
    const object = names.object(fault.first);
    for (const other of fault.others.length > 0 || explained.has(fault.site) ? fault.others : [undefined]) {
      const remark = raceRemark(fault, other, names, model);
      if (!remark) continue;
      const key = [object && keyOf(object), remark.kind, remark.file, remark.line].join();
      const [known, counts] = [remarks.get(key), `${key} ${fault.site}`];
      remarks.set(key, known ? joined(known, remark, counted.has(counts) ? 0 : fault.count) : remark);
      counted.add(counts);
    }
  }
  return [...remarks.values()].map(withOtherLines);
}
