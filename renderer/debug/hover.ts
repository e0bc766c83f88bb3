import type { Step, Trace } from '../../core/debug/trace';
import { partCount, partsOf, type Pointers, type Value, valueText } from '../../core/debug/values';
import { variablesAt } from '../../core/debug/variables';
import { type Monaco, pathOf } from '../api';
import { isOnLine, stepNear } from './cursor';
import { isFresh, useDebug } from './store';

const mostRows = 32;
const longestLine = 60;

function expanded(name: string, value: Value, pointers: Pointers): string {
  const line = `${name} = ${valueText(value, pointers, mostRows)}`;
  if (line.length <= longestLine || partCount(value) === 0) return line;
  const rows = partsOf(value, mostRows).map((part) => `  ${part.name} = ${valueText(part, pointers)}`);
  return [`${name} =`, ...rows, ...(partCount(value) > mostRows ? ['  …'] : [])].join('\n');
}

/** The value before a line's steps and after them. */
function valuesAround(trace: Trace, first: Step, last: Step, name: string): (string | undefined)[] {
  const next = trace.steps.find((step) => step.index > last.index && step.frame === last.frame);
  return [first, next].map((step) => {
    const state = step && variablesAt(trace, step).find(({ variable }) => variable.name === name && !variable.isShared);
    return state && expanded(name, state, trace.pointers);
  });
}

export function registerValueHover({ languages }: Monaco): void {
  languages.registerHoverProvider('opencl', {
    provideHover(model, position) {
      const [{ shown }, word, file] = [useDebug.getState(), model.getWordAtPosition(position), pathOf(model)];
      if (!shown || !word || !file || !isFresh()) return undefined;
      const isField = /(\.|->)\s*$/.test(model.getLineContent(position.lineNumber).slice(0, word.startColumn - 1));
      const place = { file, line: position.lineNumber };
      const first = stepNear(shown.view.steps, place);
      if (
        isField ||
        !first ||
        (!isOnLine(first, place) && (first.point.isCompound || first.point.lastLine < place.line))
      )
        return undefined;
      const last = shown.view.steps.findLast((step) => isOnLine(step, place) && step.turn === first.turn) ?? first;
      const [before, after] = valuesAround(shown.trace, first, last, word.word);
      const text = before && after && before !== after ? `${before}\n// after this line\n${after}` : (before ?? after);
      return text ? { contents: [{ value: `\`\`\`opencl\n${text.replaceAll('`', "'")}\n\`\`\`` }] } : undefined;
    },
  });
}
