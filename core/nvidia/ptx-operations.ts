import { byWord, type Category, type Operation, operationOf } from './listing';

const categoryOfBase = byWord<Category>({
  special: 'div rem rcp sqrt rsqrt sin cos lg2 ex2 tanh',
  convert: 'cvt',
  image: 'tex tld4 txq suld sust sured suq',
  barrier: 'bar barrier membar fence mbarrier',
  control: 'bra brx call ret exit trap brkpt',
  move: 'mov cvta selp slct shfl vote match activemask prmt isspacep nanosleep',
});

const memoryBases = new Set(['ld', 'ldu', 'st', 'atom', 'red', 'cp', 'prefetch', 'prefetchu', 'ldmatrix', 'stmatrix']);

const categoryOfSpace: [string, Category][] = [
  ['global', 'global'],
  ['shared', 'local'],
  ['local', 'private'],
  ['const', 'constant'],
  ['param', 'constant'],
];

function categoryOf(base: string, modifiers: string[]): Category {
  // An access that names no space goes through a generic address, which nearly always is a global one.
  if (memoryBases.has(base)) return categoryOfSpace.find(([space]) => modifiers.includes(space))?.[1] ?? 'global';
  const named = categoryOfBase.get(base);
  if (named) return named;
  if (modifiers.includes('f64')) return 'double';
  return modifiers.some((modifier) => /^b?f(16|32)/.test(modifier)) ? 'float' : 'integer';
}

export function ptxOperation(opcode: string): Operation {
  const [base = '', ...modifiers] = opcode.replace(/::\w+/g, '').split('.');
  const category = categoryOf(base, modifiers);
  const approximate = modifiers.includes('approx') || modifiers.includes('full');
  return operationOf(opcode, category, {
    double: modifiers.includes('f64') && (category === 'special' || category === 'convert'),
    division: ['div', 'rem', 'rcp'].includes(base) && !approximate,
  });
}
