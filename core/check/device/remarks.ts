// From what the passes observed to findings and notes.
import { unawaitedSentence } from '../../portability/async-copies';
import { placeName, type Names } from '../../record/names';
import { strayFinding } from '../../record/strays';
import type { Finding, Note, Remark, Remarks } from '../../run/report';
import type { ProgramModel } from '../../source/model';
import { mergeRemarks } from '../findings';
import { relianceSentence } from '../sentences';
import { actorOf, capitalised } from '../words';
import { divergenceFinding, unlikeCallsFinding } from './divergence';
import type { NextBarriers } from './next-barriers';
import type { Observed } from './passes';
import { raceRemarks } from './races';
import { checkKinds } from './shadow';

function unsetRemark(fault: Observed, names: Names): Remark | undefined {
  const [object, party] = [names.object(fault.first), names.party(fault)];
  if (!object || fault.others.length > 0) return undefined;
  if (object.buffer) {
    const remark = names.remark('relies-on-zeros', '', fault);
    return {
      ...remark,
      message: relianceSentence(remark.kernel, object.buffer.name),
      count: undefined,
      sites: undefined,
    };
  }
  const element = placeName(object, fault.first.values[0] ?? 0, names.site(fault));
  const message = `${capitalised(actorOf(party))} ${party.action} ${element}, which nothing in its group has written. Local memory starts with no value.`;
  return names.remark('uninitialized', message, fault);
}

const isNote = ({ kind }: Remark) => kind.startsWith('possible-') || kind === 'relies-on-zeros';

export function remarksOf(faults: Observed[], names: Names, model: ProgramModel, barriers: NextBarriers): Remarks {
  const remarks: Remark[] = [
    ...faults.flatMap((fault) => {
      if (fault.kind === checkKinds.diverged) return divergenceFinding(fault, names, barriers);
      if (fault.kind === checkKinds.unlikeCalls) return unlikeCallsFinding(fault, names);
      if (fault.kind === checkKinds.unawaited)
        return names.remark(
          'undefined-behaviour',
          unawaitedSentence(names.site(fault)?.access?.builtIn ?? 'copy'),
          fault,
        );
      return (
        (fault.kind === checkKinds.unset || fault.kind === checkKinds.readsBlank
          ? unsetRemark(fault, names)
          : strayFinding(fault, names)) ?? []
      );
    }),
    ...raceRemarks(faults, names, model),
  ];
  const notes: Note[] = remarks.filter(isNote);
  return mergeRemarks([{ findings: remarks.filter((remark): remark is Finding => !isNote(remark)), notes }]);
}
