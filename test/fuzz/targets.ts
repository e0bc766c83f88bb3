// What is fuzzed. A target may throw a Refusal; anything else that it throws is a crash.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseDiagnostics } from '../../core/build/diagnostics';
import { unwrapRawStrings } from '../../core/build/wrapper';
import { findDirectives } from '../../core/bundle/directives';
import { parseOclgrindLog } from '../../core/check/oclgrind-log';
import { csvBytes, parseCsv } from '../../core/data/formats/csv';
import { encodeNpyHeader, npyElement, parseNpyHeader } from '../../core/data/formats/npy';
import { decodePicture, encodePicture, pictureBytes, pictureShape } from '../../core/data/formats/png';
import { evaluate } from '../../core/expr/evaluate';
import { createArgUse } from '../../core/guess/use/use';
import { missingNames } from '../../core/language/fixes/missing-names';
import { callAt, completeAt, symbolAt } from '../../core/language/lookup';
import { outlineOf } from '../../core/language/outline';
import { parsePtx } from '../../core/nvidia/ptx';
import { parsePtxasLog } from '../../core/nvidia/ptxas-log';
import { parseSass } from '../../core/nvidia/sass';
import { editPad } from '../../core/pad/edit';
import { parsePad } from '../../core/pad/parse';
import { buildUnit } from '../../core/source/build-model';
import { preprocess } from '../../core/source/preprocess';
import { printItems } from '../../core/source/print/print';
import { walk } from '../../core/source/walk';
import { numericType } from '../../core/types/cl-type';
import { unitOf } from '../unit/source/support';

export interface Target {
  samples: Buffer[];
  words: string[];
  read(bytes: Buffer): unknown;
}

const root = join(__dirname, '../..');
const texts = (...all: string[]) => all.map((text) => Buffer.from(text));

function files(pattern: RegExp): Buffer[] {
  return ['assets/examples', 'test/fixtures'].flatMap((folder) =>
    readdirSync(join(root, folder), { recursive: true, encoding: 'utf8' })
      .filter((name) => pattern.test(name))
      .sort()
      .map((name) => readFileSync(join(root, folder, name)).subarray(0, 20_000)),
  );
}

function readC(bytes: Buffer): void {
  const text = bytes.toString();
  const unit = buildUnit(unitOf(text));
  const model = { units: [unit] };
  let isWhole = true;
  for (const statement of unit.items.flatMap((item) =>
    (item.kind === 'function' ? [item.head, item.body ?? []] : [item]).flat(),
  )) {
    walk(statement, {
      statement: ({ kind }) => (isWhole &&= kind !== 'unknown'),
      expression: (node) => [unit.typeOf(node), unit.constantOf(node), (isWhole &&= node.kind !== 'unknown')],
      type: (type) => unit.layoutOf(type),
    });
  }
  const printed = printItems(unit.items).text;
  // Where a name is undeclared, whether it is a type is only a guess.
  if (missingNames(unit).size === 0 && isWhole && printItems(buildUnit(unitOf(printed)).items).text !== printed)
    throw new Error('Printed source reads back as something else.');
  outlineOf(unit, '/p/k.cl');
  const kernel = unit.functions.at(-1);
  createArgUse(model)(kernel?.name ?? '', kernel?.parameters[0]?.name ?? '');
  const at = { file: '/p/k.cl', line: 1 + (bytes.length % (kernel?.end.line ?? 1)), column: 1 + (bytes.length % 37) };
  for (const ask of [completeAt, symbolAt, callAt]) ask(model, unit, at);
}

const [float, float2, uchar4] = [numericType('float'), numericType('float', 2), numericType('uchar', 4)];
const record = (descr: string) => {
  const header = `{'descr': ${descr}, 'fortran_order': True, 'shape': (2, 3), }\n`;
  return Buffer.concat([Buffer.from('\x93NUMPY\x01\x00', 'latin1'), Buffer.of(header.length, 0), Buffer.from(header)]);
};

export const targets: Record<string, Target> = {
  preprocessor: {
    samples: texts(
      '#define A(x, ...) x ## x #x __VA_ARGS__\n#define B A(B, 1)\n#if defined(B) && (1 << 3) / 2 > -1u\nA(B, (2, 3))\n#elif 0\n#else\n#endif\n',
      '#pragma once\n#define Q(x) #x\n#include Q(h.h)\n#include "h.h"\n_Pragma("unroll N") __LINE__ /* c */ "s\\"" \\\n \'c\' // d\n',
      '#define D(x) x x\n#define S(x) T(x)\n#define T(x) #x\n#define C(a) P(a, a)\n#define P(a, b) a ## b\nD(D(S(C(y))))\nR"x(a)x"\n',
    ),
    words: [
      'D(',
      'S(',
      'C(',
      'A(',
      '(',
      ')',
      ',',
      '##',
      '#',
      '\n#if ',
      '\n#endif\n',
      '\n#include "h.h"\n',
      '\\\n',
      '/*',
      '"',
      'R"(',
      '!',
      '1?',
      ' ',
    ],
    read(bytes) {
      const text = bytes.toString();
      findDirectives(unwrapRawStrings(text));
      preprocess(unitOf(text, { 'h.h': text }));
    },
  },
  c: {
    samples: [...files(/front-end.*\.cl$/), ...files(/front-end.*\.cl$/), ...files(/^[^/]*\/[^/]*\.cl$/)],
    words: [
      ...'( ) { } [ ] ; , . -> * & ? : = + - x 1 1.5 "s" ({ }) (int) (float4)( a[ f( x= x+ x? else'.split(' '),
      ...'struct {|struct S |enum {|typedef |int |const |if (x) |for (;;) |do |case 1: |l: |switch (x) {'.split('|'),
      ...'sizeof |__typeof__(|__attribute__((|asm(|\n#pragma unroll\n|kernel void k(|(*'.split('|'),
    ],
    read: readC,
  },
  expression: {
    samples: texts(
      'n * (m + 1) / 2',
      'max(1, n % 3) << 2 > 4 ? sqrt(2.5e3) : -0x10',
      'pow(2, 64) - 1 && !n || ~m',
      '2 ** n',
    ),
    words: '( ) , ? : ** << - ! n 1e9 pow( min( [ ] . " 9'.split(' '),
    read: (bytes) => evaluate(bytes.toString(), (name) => ({ n: 7, m: 2 ** 40 })[name.slice(0, 1)]),
  },
  pad: {
    samples: files(/\.clpad\.json$/),
    words: ['{', '}', '[', ']', ',', '"', '"a":', '{"a":', '"__proto__":', '/*', '//', 'null', '{"repeat":2,"steps":['],
    read(bytes) {
      parsePad('/p/k.clpad.json', bytes.toString());
      editPad(bytes.toString(), [{ path: ['defines', 'N'], value: 1 }]);
    },
  },
  csv: {
    samples: texts(
      '1,2\n3,4\n',
      ',x,y\n0,1.5,nan\n1,-2e3,inf\n',
      '# note\n"a b";"c"\r\n1,5;"2"\r\n',
      '1 2\t3\n4 5 6',
      '1.5\n2\n',
    ),
    words: [',', ';', '\t', ' ', '"', '\n', '\r', '#', '1', 'x', '.', 'e', '\ufeff', '-'],
    read: (bytes) => csvBytes(parseCsv(bytes.toString()), bytes.length % 2 ? float : float2),
  },
  npy: {
    samples: [
      Buffer.from(encodeNpyHeader({ type: float2, shape: [3, 4] })),
      record("'>i8'"),
      record("[('x', '<f4'), ('', '|V4'), (('t', 'y'), [('a', '<u2', (2, 2))])]"),
    ],
    words: ['(', ')', '[', ']', ',', "'", "[('a', ", '(9999,)', "'<f4'", '{', ':', ' '],
    read(bytes) {
      const sized = Buffer.from(bytes);
      // Otherwise nearly every change would be refused for the header's length.
      if (sized.length > 10 && sized.length % 8 !== 0) sized.writeUInt16LE(Math.min(65_535, sized.length - 10), 8);
      npyElement(parseNpyHeader(sized), float2);
    },
  },
  png: {
    samples: [numericType('uchar'), numericType('ushort', 2), uchar4].map((type) =>
      Buffer.from(
        encodePicture(
          new Uint8Array(64 * type.sizeBytes).map((_, at) => at * 37),
          { type, shape: [8, 8] },
        ),
      ),
    ),
    words: ['IDAT', 'PLTE', 'tRNS', 'IEND', 'acTL', '\0\0\0\0', '\0\0\0\x01', '\x03', '\x7f\x7f'],
    read(bytes) {
      const picture = decodePicture(bytes);
      pictureBytes(picture, { type: uchar4, shape: pictureShape(picture, uchar4).slice(0, 2) });
    },
  },
  log: {
    samples: [
      ...files(/\.(log|stderr)$/),
      ...texts('error: /t/a.cl:2:25 <Spelling=/t/a.cl:1:2>: bad\n4:2:25: warning: w\n'),
    ],
    words: [':', ':1', 'error: ', ' ', '\n', '\t', '\n\n', 'ptxas ', '(', '0x', 'a', ', line '],
    read(bytes) {
      parseDiagnostics(bytes.toString(), (file, line, column) => ({ file, line, column }));
      parsePtxasLog(bytes.toString());
      parseOclgrindLog(bytes.toString());
    },
  },
  ptx: {
    samples: files(/\.(ptx|sass)$/),
    words: [
      '{',
      '}',
      '(',
      ';',
      ' ',
      '\t',
      '\n',
      '.loc 1 2 3',
      ', inlined_at 1 2 3',
      '.entry ',
      '.func ',
      '%r1',
      '@',
      '/*',
      '"',
      'a',
      '$L:',
      '.',
    ],
    read: (bytes) => [parsePtx(bytes.toString()), parseSass(bytes.toString())],
  },
};
