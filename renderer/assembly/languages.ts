import type { editor, IPosition } from 'monaco-editor/editor/editor.api.js';
import { assemblyWord, explain } from '../../core/nvidia/help';
import { valueAt } from '../../core/nvidia/row-values';
import type { Monaco } from '../api';
import { readerFor } from './reader';
import type { Shown } from './shown';
import { assemblyTokens } from './syntax';

/** What each viewer's model shows. */
export const shownIn = new WeakMap<editor.ITextModel, Shown>();

function wordAt(model: editor.ITextModel, { lineNumber, column }: IPosition) {
  const words = [...model.getLineContent(lineNumber).matchAll(assemblyWord)];
  const match = words.find(({ index, 0: text }) => index < column && column <= index + text.length + 1);
  if (!match) return undefined;
  const [text] = match;
  const startColumn = match.index + 1;
  return {
    text,
    range: {
      startLineNumber: lineNumber,
      endLineNumber: lineNumber,
      startColumn,
      endColumn: startColumn + text.length,
    },
  };
}

/** A listing is no file, so a jump inside it must not reach the opener of source files. */
function keepJumpsInListings(monaco: Monaco): void {
  monaco.editor.registerEditorOpener({
    openCodeEditor(source, _uri, place) {
      const model = source.getModel();
      if (!model || !place || !shownIn.has(model)) return false;
      const position = 'lineNumber' in place ? place : monaco.Range.getStartPosition(place);
      source.setPosition(position);
      source.revealPositionInCenterIfOutsideViewport(position);
      return true;
    },
  });
}

export function registerAssemblyLanguages(monaco: Monaco): void {
  if (monaco.languages.getLanguages().some(({ id }) => id === 'sass')) return;
  keepJumpsInListings(monaco);
  for (const id of ['ptx', 'sass'] as const) {
    monaco.languages.register({ id });
    monaco.languages.setLanguageConfiguration(id, { wordPattern: /[\w$%]+|\.L_\w+/ });
    monaco.languages.setMonarchTokensProvider(id, assemblyTokens[id]);

    monaco.languages.registerHoverProvider(id, {
      provideHover(model, position) {
        const word = wordAt(model, position);
        const shown = shownIn.get(model);
        if (!word || !shown) return undefined;
        const operation = valueAt(shown.answer.operations, position.lineNumber - 1);
        const parts = explain(id, word.text, { operation }).map(({ term, text }) => `\`${term}\` ${text}`);
        return parts.length > 0 ? { range: word.range, contents: [{ value: parts.join('\n\n') }] } : undefined;
      },
    });

    monaco.languages.registerDefinitionProvider(id, {
      async provideDefinition(model, position) {
        const shown = shownIn.get(model);
        // `R2.64` and `R2.reuse` are uses of R2.
        const name = wordAt(model, position)?.text.replace(/(?<=.)\..*/, '');
        if (!shown || !name) return undefined;
        const row = await readerFor(shown.question).definition(shown.question, name, position.lineNumber - 1);
        if (row === undefined || model.isDisposed() || shownIn.get(model)?.answer.text !== shown.answer.text)
          return undefined;
        const column = Math.max(0, model.getLineContent(row + 1).indexOf(name)) + 1;
        return { uri: model.uri, range: new monaco.Range(row + 1, column, row + 1, column + name.length) };
      },
    });

    monaco.languages.registerFoldingRangeProvider(id, {
      provideFoldingRanges: (model) =>
        shownIn.get(model)?.answer.folds.map(({ start, end }) => ({ start: start + 1, end: end + 1 })),
    });
  }
}
