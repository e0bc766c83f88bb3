import type { IMarkdownString, languages } from 'monaco-editor/editor/editor.api.js';
import type { OutlineEntry, SymbolInfo, SymbolKind } from '../../core/language/symbol';
import { announceFailure, loadModel, type Monaco, pathOf, toMonacoPosition, workbench } from '../api';
import type { TextModel } from '../editor/monaco';
import { questionAbout, questionAt } from './question';

const maxOverloadsShown = 4;

const icons = {
  kernel: ['Method', 'Method'],
  function: ['Function', 'Function'],
  macro: ['Constant', 'Constant'],
  type: ['Struct', 'Struct'],
  variable: ['Variable', 'Variable'],
  field: ['Field', 'Field'],
  constant: ['EnumMember', 'EnumMember'],
  keyword: ['Keyword', 'Key'],
  snippet: ['Snippet', 'String'],
  file: ['File', 'File'],
} as const satisfies Record<SymbolKind, [keyof typeof languages.CompletionItemKind, keyof typeof languages.SymbolKind]>;

/** The user's comments and macros stay text: nothing in them is read as Markdown. */
function documentation({ declarations, description }: SymbolInfo): IMarkdownString[] {
  const hidden = declarations.length - maxOverloadsShown;
  const code = [...declarations.slice(0, maxOverloadsShown), ...(hidden > 0 ? [`// and ${hidden} more`] : [])].join(
    '\n',
  );
  const fence = (code.match(/`+/g) ?? []).reduce(
    (longest, run) => (run.length < longest.length ? longest : `${run}\``),
    '```',
  );
  const text = description?.replace(/[!-/:-@[-`{-~]/g, '\\$&').replaceAll('\n', '  \n');
  return [code && `${fence}opencl\n${code}\n${fence}`, text].flatMap((value) => (value ? [{ value }] : []));
}

function completions(monaco: Monaco): languages.CompletionItemProvider {
  return {
    triggerCharacters: ['.', '>', '#'],
    async provideCompletionItems(model, position, { triggerCharacter }) {
      const question = questionAt(model, position);
      const isComparison =
        triggerCharacter === '>' && model.getLineContent(position.lineNumber)[position.column - 3] !== '-';
      if (!question || isComparison) return undefined;
      const { startColumn } = model.getWordUntilPosition(position);
      const range = monaco.Range.fromPositions(position.with(undefined, startColumn), position);
      const { symbols, incomplete } = await workbench.completeAt(question);
      const suggestions = symbols.map((symbol, order) => ({
        label: symbol.name,
        kind: monaco.languages.CompletionItemKind[icons[symbol.kind][0]],
        detail: symbol.snippet || symbol.declarations[0] === symbol.name ? symbol.description : symbol.declarations[0],
        documentation: {
          value: documentation(symbol)
            .map(({ value }) => value)
            .join('\n\n'),
        },
        insertText: symbol.snippet ?? symbol.name,
        insertTextRules: symbol.snippet ? monaco.languages.CompletionItemInsertTextRule.InsertAsSnippet : undefined,
        sortText: String(order).padStart(4, '0'),
        range,
      }));
      return { suggestions, incomplete };
    },
  };
}

const signatures: languages.SignatureHelpProvider = {
  signatureHelpTriggerCharacters: ['(', ','],
  signatureHelpRetriggerCharacters: [')'],
  async provideSignatureHelp(model, position, _token, { activeSignatureHelp: shown }) {
    const question = questionAt(model, position);
    const help = question && (await workbench.callAt(question));
    if (!help) return undefined;
    // An overload that the user stepped to stays, while it has room for the argument.
    const chosen = shown?.signatures[0]?.label === help.signatures[0]?.label ? shown?.activeSignature : undefined;
    const keepsChoice = chosen !== undefined && help.signatures[chosen]?.parameters[help.activeParameter];
    const value = {
      activeSignature: keepsChoice ? chosen : help.activeSignature,
      activeParameter: help.activeParameter,
      signatures: help.signatures.map(({ label, parameters }) => ({
        label,
        documentation: help.description,
        parameters: parameters.map((span) => ({ label: span })),
      })),
    };
    return { value, dispose() {} };
  },
};

function outlineSymbol(monaco: Monaco, model: TextModel, entry: OutlineEntry): languages.DocumentSymbol {
  return {
    name: entry.name,
    detail: entry.kind,
    kind: monaco.languages.SymbolKind[icons[entry.kind][1]],
    tags: [],
    range: model.validateRange(new monaco.Range(entry.firstLine, 1, entry.lastLine, Number.MAX_SAFE_INTEGER)),
    selectionRange: monaco.Range.fromPositions(toMonacoPosition(model, entry.position)),
    children: entry.children.map((child) => outlineSymbol(monaco, model, child)),
  };
}

export function registerProviders(monaco: Monaco): void {
  const { languages } = monaco;
  const symbolAt: (...place: Parameters<typeof questionAt>) => Promise<SymbolInfo | undefined> = async (...place) => {
    const question = questionAt(...place);
    return question && workbench.symbolAt(question);
  };
  languages.registerCompletionItemProvider('opencl', completions(monaco));
  languages.registerSignatureHelpProvider('opencl', signatures);
  languages.registerHoverProvider('opencl', {
    async provideHover(model, position) {
      const symbol = await symbolAt(model, position);
      return symbol && { contents: documentation(symbol) };
    },
  });
  languages.registerDefinitionProvider('opencl', {
    async provideDefinition(model, position) {
      const place = (await symbolAt(model, position))?.position;
      const target = place && (await loadModel(place.file));
      return target && { uri: target.uri, range: monaco.Range.fromPositions(toMonacoPosition(target, place)) };
    },
  });
  languages.registerDocumentSymbolProvider('opencl', {
    async provideDocumentSymbols(model) {
      const question = questionAbout(model);
      const outline = question && (await workbench.outlineOf(question));
      return model.isDisposed() ? [] : outline?.entries.map((entry) => outlineSymbol(monaco, model, entry));
    },
  });
  languages.registerDocumentFormattingEditProvider('opencl', {
    async provideDocumentFormattingEdits(model, { tabSize, insertSpaces }) {
      const [file, range] = [pathOf(model), model.getFullModelRange()];
      if (file === undefined) return undefined;
      const formatted = await workbench.formatSource({ file, text: model.getValue(), tabSize, insertSpaces });
      if (formatted.status === 'ok') return [{ range, text: formatted.text }];
      announceFailure(formatted);
      return undefined;
    },
  });
}
