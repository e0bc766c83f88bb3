import type { languages } from 'monaco-editor/editor/editor.api.js';
import type { AssemblyLanguage } from '../../core/nvidia/listing';

const ptx: languages.IMonarchLanguage = {
  tokenizer: {
    root: [
      [/\/\/.*/, 'comment'],
      [/"(?:[^"\\]|\\.)*"/, 'string'],
      [/^(\s*(?:\{\s*)?)(@!?%?\w+\s+|)([a-z]\w*)((?:\.[\w:]+)*)(?=\s|;)/, ['', 'keyword.directive', 'keyword', 'type']],
      [/\$L__\w+/, 'string'],
      [/%(?:r|rd|rs|rq|f|fd|p|h|hh)\d+/, 'variable'],
      [/%[\w.]+/, 'function'],
      [/\.(?:[subf]\d+|pred)\b/, 'type'],
      [/\.\w+/, 'keyword.directive'],
      [/\d[\w.]*/, 'number'],
      [/[\w$]+/, 'function'],
      [/[,;[\]{}()+]/, 'delimiter'],
    ],
  },
};

const sass: languages.IMonarchLanguage = {
  tokenizer: {
    root: [
      [/\/\/.*/, 'comment'],
      [
        /^(\s*(?:\/\*\w+\*\/|[0-9a-f]{4,})\s+)(@!?\w+\s+|)([A-Z]\w*)((?:\.\w+)*)/,
        ['comment', 'keyword.directive', 'keyword', 'type'],
      ],
      [/"[^"]*"/, 'string'],
      [/\.L_\w+/, 'string'],
      [/\b(?:U?[RP](?:\d+|[ZT])|B\d+)\b/, 'variable'],
      [/\.\w+/, 'type'],
      [/\d[\w.]*(?:[+-]\d+)?/, 'number'],
      [/[\w$]+/, 'function'],
      [/[,;[\]{}()+`]/, 'delimiter'],
    ],
  },
};

export const assemblyTokens: Record<AssemblyLanguage, languages.IMonarchLanguage> = { ptx, sass };
