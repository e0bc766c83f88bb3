import * as monaco from 'monaco-editor/editor/editor.api.js';
import 'monaco-editor/editor/browser/coreCommands.js';
import 'monaco-editor/editor/contrib/caretOperations/browser/caretOperations.js';
import 'monaco-editor/editor/contrib/dropOrPasteInto/browser/copyPasteContribution.js';
import 'monaco-editor/editor/contrib/gotoSymbol/browser/goToCommands.js';
import 'monaco-editor/editor/contrib/suggest/browser/suggestController.js';
import 'monaco-editor/features/bracketMatching/register.js';
import 'monaco-editor/features/clipboard/register.js';
import 'monaco-editor/features/codeAction/register.js';
import 'monaco-editor/features/codicon/register.js';
import 'monaco-editor/features/comment/register.js';
import 'monaco-editor/features/contextmenu/register.js';
import 'monaco-editor/features/cursorUndo/register.js';
import 'monaco-editor/features/documentSymbols/register.js';
import 'monaco-editor/features/find/register.js';
import 'monaco-editor/features/folding/register.js';
import 'monaco-editor/features/format/register.js';
import 'monaco-editor/features/gotoError/register.js';
import 'monaco-editor/features/gotoLine/register.js';
import 'monaco-editor/features/gotoSymbol/register.js';
import 'monaco-editor/features/hover/register.js';
import 'monaco-editor/features/indentation/register.js';
import 'monaco-editor/features/lineSelection/register.js';
import 'monaco-editor/features/linesOperations/register.js';
import 'monaco-editor/features/multicursor/register.js';
import 'monaco-editor/features/parameterHints/register.js';
import 'monaco-editor/features/quickOutline/register.js';
import 'monaco-editor/features/readOnlyMessage/register.js';
import 'monaco-editor/features/referenceSearch/register.js';
import 'monaco-editor/features/smartSelect/register.js';
import 'monaco-editor/features/snippet/register.js';
import 'monaco-editor/features/toggleTabFocusMode/register.js';
import 'monaco-editor/features/wordHighlighter/register.js';
import 'monaco-editor/features/wordOperations/register.js';
import { jsonDefaults } from 'monaco-editor/languages/features/json/register.js';
import { token, useTheme } from '../ui/theme';
import { openclConfiguration, openclTokens } from './opencl-syntax';

self.MonacoEnvironment = {
  getWorker: (_, label) => new Worker(label === 'json' ? 'json.worker.js' : 'editor.worker.js', { type: 'module' }),
};

monaco.languages.register({ id: 'opencl', aliases: ['OpenCL C'] });
monaco.languages.setLanguageConfiguration('opencl', openclConfiguration);
monaco.languages.setMonarchTokensProvider('opencl', openclTokens);
jsonDefaults.setDiagnosticsOptions({
  ...jsonDefaults.diagnosticsOptions,
  comments: 'ignore',
  trailingCommas: 'ignore',
});

const syntaxTokens = {
  keyword: ['keyword', 'keyword.json'],
  type: ['type'],
  function: ['predefined', 'function', 'string.key.json'],
  number: ['number', 'number.hex', 'constant'],
  string: ['string', 'string.value.json'],
  comment: ['comment'],
  macro: ['keyword.directive', 'annotation', 'tag'],
};

const colourTokens = {
  '--bg-panel': ['editor.background', 'editorGutter.background'],
  '--text': [
    'editor.foreground',
    'editorLineNumber.activeForeground',
    'editorSuggestWidget.selectedForeground',
    'list.activeSelectionForeground',
    'quickInputList.focusForeground',
    'menu.foreground',
    'menu.selectionForeground',
  ],
  '--syntax-comment': ['editorLineNumber.foreground'],
  '--accent': ['editorCursor.foreground', 'focusBorder', 'list.highlightForeground', 'list.focusHighlightForeground'],
  '--bg-hover': ['editor.lineHighlightBackground'],
  '--scrollbar': ['scrollbarSlider.background'],
  '--bg-raised': ['editorWidget.background', 'editorHoverWidget.background', 'menu.background'],
  '--bg-inset': ['input.background'],
  '--bg-selected': ['list.activeSelectionBackground', 'quickInputList.focusBackground', 'menu.selectionBackground'],
  '--border': ['editorIndentGuide.background1'],
  '--border-strong': [
    'editorWidget.border',
    'editorHoverWidget.border',
    'widget.border',
    'editorIndentGuide.activeBackground1',
  ],
  '--text-muted': [
    'editorBracketHighlight.foreground1',
    'editorBracketHighlight.foreground2',
    'editorBracketHighlight.foreground3',
  ],
  '--danger': ['editorError.foreground', 'editorOverviewRuler.errorForeground'],
  '--warning': ['editorWarning.foreground', 'editorOverviewRuler.warningForeground'],
} as const;

function applyTheme(): void {
  monaco.editor.defineTheme('clpad', {
    base: useTheme.getState() === 'dark' ? 'vs-dark' : 'vs',
    inherit: true,
    rules: [
      { token: 'delimiter', foreground: token('--text-muted') },
      { token: 'log.error', foreground: token('--danger') },
      { token: 'log.warning', foreground: token('--warning') },
      { token: 'variable', foreground: token('--text') },
      ...Object.entries(syntaxTokens).flatMap(([colour, names]) =>
        names.map((name) => ({ token: name, foreground: token(`--syntax-${colour}`) })),
      ),
    ],
    colors: Object.fromEntries(
      Object.entries(colourTokens).flatMap(([colour, names]) =>
        names.map((name) => [name, token(colour as `--${string}`)]),
      ),
    ),
  });
  monaco.editor.setTheme('clpad');
}

applyTheme();
useTheme.subscribe(applyTheme);
document.fonts.addEventListener('loadingdone', () => monaco.editor.remeasureFonts());

export { monaco };
