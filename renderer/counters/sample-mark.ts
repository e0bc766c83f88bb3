import { mainState, notableShare, shareOf, shareText, statesText } from '../../core/counters/describe';
import type { Activity } from '../../core/counters/result';
import { plural } from '../../core/format';
import type { Decoration } from '../assembly/decorations';
import './counters.css';

const hotShare = 0.2;
/** Monaco moves a column past the end of a line to that end. */
const lastColumn = 2 ** 30;

/** A line's share of the samples, written after it. A small share gets no words. */
export function sampleMark(line: number, activity: Activity, total: Activity): Decoration {
  const share = shareOf(activity, total);
  const hover = `${plural(activity.samples, 'sample')}\n${statesText(activity)}`;
  return {
    range: { startLineNumber: line, startColumn: 1, endLineNumber: line, endColumn: lastColumn },
    options: {
      after: {
        content: shareText(activity, total) + (share >= notableShare ? ` · ${mainState(activity)}` : ''),
        inlineClassName: share >= hotShare ? 'sample-mark is-hot' : 'sample-mark',
      },
      hoverMessage: { value: hover.replaceAll('\n', '  \n') },
    },
  };
}
