import { describe, expect, test } from 'vitest';
import { findDirectives } from '../../../core/bundle/directives';
import { followIncludes, type IncludeSearch } from '../../../core/bundle/includes';
import { pathsInPad } from '../../../core/pad/paths';
import { networkShareOf } from '../../../native-bridge/project/bundle/network-share';

/** The names that are looked for, from `main`. Every name exists, and is empty unless `headers` has it. */
function included(main: string, headers: Record<string, string> = {}, search: Partial<IncludeSearch> = {}) {
  const names = new Set<string>();
  const files = new Map(Object.entries(headers).map(([path, text]) => [path, findDirectives(text)]));
  followIncludes({
    roots: [{ path: 'main', directives: findDirectives(main) }],
    defines: {},
    find: (path) => (names.add(path), { path, directives: files.get(path) ?? [] }),
    ...search,
  });
  return [...names].join(' ');
}

describe('an include that no compiler follows is not read', () => {
  test.each([
    ['a block comment', '/*\n#include "x"\n*/'],
    ['a line comment that is continued', '// c:\\\n#include "x"'],
    ['a continued string', 'constant char s[] = "\\\n#include <x>";'],
    ['the middle of a line', 'int a; #include "x"'],
    ['a macro', '#define A \\\n#include "x"'],
    ['#if 0', '#if 0\n#include "x"\n#endif'],
    ['a macro that nothing defines', '#ifdef DEBUG\n#include "x"\n#endif'],
    ['the other branch', '#define N 2\n#if N == 1\n#include "x"\n#elif N > 1\n#else\n#include "y"\n#endif'],
    ['an undefined macro', '#define A\n#undef A\n#if defined(A)\n#include "x"\n#endif'],
    ["a shared header's host half", '#ifndef __OPENCL_VERSION__\n#include <x>\n#endif'],
    ["a shared header's CUDA half", '#ifdef __CUDACC__\n#include <x>\n#endif'],
    ['a dead branch inside an open one', '#ifdef cl_khr_fp64\n#if 0\n#include "x"\n#endif\n#endif'],
  ])('in %s', (_, text) => expect(included(`${text}\n#include "live"\n`)).toBe('live'));
});

describe('an include that some compiler follows is read', () => {
  test.each([
    ['after a comment', '/* a\n b */ # /* c */ include /* d */ "x" // e'],
    ['after a string that holds a comment', 'constant char s[] = "/*";\n#include "x"\n// */'],
    ['after an apostrophe', '#if 0\nit\'s\n#endif\n#include "x"'],
    ['across a continuation', '#inc\\\nlude \\\r\n<x>'],
    ['as a digraph', '%:include "x"'],
    ['with old Mac line ends', 'int a;\r#include "x"\r'],
    ['as #import', '#import "x"'],
    ['when only tested', '#if __has_include("x")\n#endif'],
    ['under an extension', '#ifdef cl_khr_fp16\n#include "x"\n#endif'],
    ['under a version', '#if __OPENCL_C_VERSION__ >= 200\n#include "x"\n#endif'],
    ['through a macro set by a device', '#ifdef __AMD__\n#define WIDE 1\n#endif\n#if WIDE\n#include "x"\n#endif'],
    ['under a built-in constant', '#if defined(M_PI_F) && FLT_MANT_DIG == 24\n#include "x"\n#endif'],
    ['under another built-in macro', '#ifdef NULL\n#ifdef as_float4\n#include "x"\n#endif\n#endif'],
    [
      "after a default for a compiler's macro",
      '#ifndef __A__\n#define __A__ 0\n#endif\n#if __A__\n#include "x"\n#endif',
    ],
    ['after a default of 1', '#ifndef __A__\n#define __A__ 1\n#endif\n#if __A__ > 1\n#include "x"\n#endif'],
    ['in place of such a default', '#ifndef __A__\n#define __A__\n#define B\n#else\n#include "x"\n#endif'],
    ['when a macro tests it', '#define HAS __has_include("x")\n#if HAS\nint a;\n#endif'],
    [
      'under a restored macro',
      '#define A\n#pragma push_macro("A")\n#undef A\n#pragma pop_macro("A")\n#ifdef A\n#include "x"\n#endif',
    ],
    ['by a computed name', '#define S_(a) #a\n#define S(a) S_(a)\n#define F x\n#include S(F)'],
  ])('%s', (_, text) => expect(included(text)).toBe('x'));
});

test('a computed include gives every name that a device or a configuration could', () => {
  const byDevice = '#ifdef cl_khr_fp64\n#define H "double"\n#else\n#define H "float"\n#endif\n#include H';
  expect(included(byDevice)).toBe('double float');
  expect(included('#include H', {}, { defines: { H: ['"a"', '"b"'] } })).toBe('a b');
  const named = '#define S_(a) #a\n#define S(a) S_(a)\n#include S';
  expect(included(`${named}(__OPENCL_C_VERSION__)`)).toContain('120 200');
  expect(included(`${named}(TILE)`, {}, { defines: { TILE: ['2'] }, numbersVary: true })).toBe('2 1 4 8');
});

test('defines choose the branch, and tuned ones every branch that their values reach', () => {
  const text = '#if V == 1\n#include "a"\n#elif V == 2 && W\n#include "b"\n#elif V == 3\n#include "c"\n#endif';
  expect(included(text, {}, { defines: { V: ['3'] } })).toBe('c');
  expect(included(text, {}, { defines: { V: ['1', '2'], W: ['0', '1'] } })).toBe('a b');
  expect(included(text, {}, { defines: { V: ['1'] }, numbersVary: true })).toBe('a b c');
});

test.each([
  (name: string, body: string) => `#ifndef _${name}_H\n#define _${name}_H\n${body}\n#endif`,
  (_: string, body: string) => `#pragma once\n${body}`,
  (_: string, body: string) => `${body}\n${body}`,
])('headers that include each other come to an end: %#', (guarded) => {
  const headers = { a: guarded('A', '#include "b"'), b: guarded('B', '#include "a"') };
  expect(included('#ifdef cl_khr_fp64\n#include "a"\n#endif\n#include "b"', headers)).toBe('a b');
});

test('the schema says which fields are paths, in named launches too', () => {
  const buffers = { x: { init: { file: 'x.npy' }, expect: { file: 'y.csv', expr: 'i' } } };
  const pad = { sources: ['k.cl', 7], includePaths: ['inc'], options: 'k.cl', launches: { big: { buffers } } };
  expect(pathsInPad(pad).map(({ at, role, path }) => `${at.join('.')} ${role} ${path}`)).toEqual([
    'sources.0 source k.cl',
    'includePaths.0 folder inc',
    'launches.big.buffers.x.init.file data x.npy',
    'launches.big.buffers.x.expect.file data y.csv',
  ]);
});

test.each([
  ['\\\\Host\\Share\\a.h', '\\\\host\\share'],
  ['\\\\?\\UNC\\host\\share\\a.h', '\\\\?\\unc\\host\\share'],
  ['/net/host/a.h', '/net/host'],
  ['\\\\?\\C:\\a.h', undefined],
  ['C:\\net\\a.h', undefined],
  ['/home/net/a.h', undefined],
])('the share of %s', (path, share) => expect(networkShareOf(path)).toBe(share));
