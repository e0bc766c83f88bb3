import { formatCount } from '../../format';
import type { Fault } from '../../record/layout';
import type { Names } from '../../record/names';
import type { Finding, RemarkSite } from '../../run/report';
import { elementCount } from '../../types/cl-type';
import { atLine, sameBarrier } from '../sentences';
import { actorOf, capitalised } from '../words';
import { kernelEnd, type NextBarriers } from './next-barriers';
import type { Observed } from './passes';

/** The barriers that were still open to a work-item after a choice. */
const maskOf = ({ first }: Fault) => first.values[0] ?? 0;
const openCount = (choice: Fault) => maskOf(choice).toString(2).replaceAll('0', '').length;

/** `others` are the choices that one group's work-items made between two barriers. */
export function divergenceFinding(fault: Observed, names: Names, { bits }: NextBarriers): Finding {
  const choices = [...fault.others, fault].sort((a, b) => openCount(a) - openCount(b) || b.site - a.site);
  const opposed = (choice: Fault) => choices.find((each) => !(maskOf(each) & maskOf(choice)));
  const waiting = choices.find((each) => !(maskOf(each) & kernelEnd) && opposed(each)) ?? fault;
  const other = opposed(waiting);
  const atBarrier = (choice: Fault): RemarkSite => {
    const party = names.party(choice);
    const calls = [...bits].flatMap(([call, bit]) => (bit & maskOf(choice) ? call : []));
    const call = calls.find(({ position }) => position.line >= (party.line ?? 0)) ?? calls[0];
    return { ...party, ...call?.position };
  };
  const first = atBarrier(waiting);
  const finding = (problem: string, ...others: RemarkSite[]) =>
    names.remark('barrier-divergence', `${problem} ${sameBarrier}`, fault, [first, ...others]);
  if (other && !(maskOf(other) & kernelEnd)) {
    const second = atBarrier(other);
    return finding(
      `${capitalised(actorOf(first))} waits at this barrier, and others of its group at a different one${atLine(second, first)}.`,
      second,
    );
  }
  const launch = names.launches[fault.first.launch];
  const sizes = launch?.local.map((size, axis) =>
    Math.min(size, (launch.global[axis] ?? 0) - size * (first.group?.[axis] ?? 0)),
  );
  const reached = fault.others.reduce((sum, each) => sum + (maskOf(each) === maskOf(waiting) ? each.count : 0), 0);
  const count = reached > 0 && openCount(waiting) === 1 ? formatCount(reached) : 'some';
  const problem = `Only ${count} of the ${formatCount(elementCount(sizes ?? []))} work-items of ${actorOf({ ...first, workItem: undefined })} reach this barrier`;
  if (!other) return finding(`${problem}.`);
  const leaver = { ...names.party(other), action: 'turns away' };
  return finding(`${problem}: ${actorOf(leaver)} turns away${atLine(leaver, first)}.`, leaver);
}

/** A copy or a wait at which a work-item differs from another of its group. */
export function unlikeCallsFinding(fault: Fault, names: Names): Finding {
  const [isCopy, isOtherCopy] = fault.first.values;
  const party = { ...names.party(fault), action: isCopy ? 'copies' : 'waits' };
  const workItem = fault.first.id.slice(0, party.group?.length);
  const [ifSame, otherwise] = isCopy
    ? ['gives this copy other arguments than others of its group do', 'makes this copy, and others of its group do not']
    : ['waits for other events than others of its group do', 'waits here, while others of its group make a copy first'];
  const problem = isCopy === isOtherCopy ? ifSame : otherwise;
  const message = `${capitalised(actorOf({ ...party, workItem }))} ${problem}. A group makes each copy together, so all of it must make the same call.`;
  return names.remark('barrier-divergence', message, fault, [{ ...party, workItem }]);
}
