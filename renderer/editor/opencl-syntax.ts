import type { languages } from 'monaco-editor/editor/editor.api.js';
import { numericTypes } from '../../core/types/cl-type';

const words = (text: string) => text.trim().split(/\s+/);

const qualifiers = words('kernel global local constant private generic read_only write_only read_write');

export const openclTokens: languages.IMonarchLanguage = {
  keywords: [
    ...qualifiers.flatMap((word) => [word, `__${word}`]),
    ...words(`
      break case const continue default do else enum extern for goto if inline pipe restrict return sizeof static
      struct switch typedef union vec_step volatile while asm __asm__ __attribute__ __inline __restrict`),
  ],
  types: [...numericTypes.map(({ name }) => name), ...words('void bool signed unsigned')],
  constants: words('true false NULL INFINITY NAN MAXFLOAT'),
  tokenizer: {
    root: [
      [/^(\s*#\s*include\s*)(<[^>]*>)/, ['keyword.directive', 'string']],
      [/^\s*#\s*\w+/, 'keyword.directive'],
      [/\/\/.*/, 'comment'],
      [/\/\*/, 'comment', '@comment'],
      // A C++ raw string around the whole source is not part of the program.
      [/R"\w*\(|^\s*\)\w*"/, 'comment'],
      [/(?:CLK?|FLT|DBL|HALF|M)_[A-Z\d_]+\b/, 'constant'],
      [/\w+_t\b|atomic_(?:u?int|u?long|float|double|flag)\b/, 'type'],
      [/[a-zA-Z_$][\w$]*(?=\s*\()/, { cases: { '@keywords': 'keyword', '@types': 'type', '@default': 'function' } }],
      [
        /[a-zA-Z_$][\w$]*/,
        { cases: { '@keywords': 'keyword', '@types': 'type', '@constants': 'constant', '@default': 'identifier' } },
      ],
      [/\.?\d(?:[eEpP][+-]|[\w.])*/, 'number'],
      [/"(?:[^"\\]|\\.)*"?|'(?:[^'\\]|\\.)*'/, 'string'],
      [/[{}()[\];,]/, 'delimiter'],
    ],
    comment: [
      [/\*\//, 'comment', '@pop'],
      [/[^*]+|\*/, 'comment'],
    ],
  },
};

const brackets: languages.CharacterPair[] = [
  ['{', '}'],
  ['[', ']'],
  ['(', ')'],
];

export const openclConfiguration: languages.LanguageConfiguration = {
  comments: { lineComment: '//', blockComment: ['/*', '*/'] },
  brackets,
  colorizedBracketPairs: [],
  autoClosingPairs: [
    ...brackets.map(([open, close]) => ({ open, close })),
    { open: '"', close: '"', notIn: ['string', 'comment'] },
  ],
  wordPattern: /\d*\.\d\w*|[\w$]+/g,
};
