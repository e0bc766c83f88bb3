// Built-ins that read or write through a pointer.
import type { Expression, ExpressionOf } from '../source/ast';
import { numericOf, pointeeOf, withoutAtomic } from '../source/check/types';
import { scalars } from '../types/cl-type';
import { sharedSpaceOf } from './objects';
import { isPointer } from './pointers';
import { accessSite, type Probe, probeText } from './probe';
import { type Rewriter, valueTypeOf } from './rewriter';
import { NotFollowed, type Operation } from './table';

type Call = ExpressionOf<'call'>;

interface HeldArgument {
  node: Expression;
  name: string;
  ref: string;
}

/** A call whose arguments are held in variables, in their order. */
class HeldCall {
  readonly setup: string;
  readonly args: HeldArgument[];

  constructor(
    readonly out: Rewriter,
    readonly call: Call,
  ) {
    const held = call.args.map((node) => {
      // The scope and order of an atomic, and a null pointer, have to stay constants.
      const isConstant = node.kind === 'number' || (node.kind === 'name' && node.name.startsWith('memory_'));
      if (isConstant) return { node, name: out.text(node), ref: 'CLPAD_NO_REF', setup: '' };
      const name = out.name();
      const { value, ref } = isPointer(out.unit.typeOf(node)) ? out.pointer(node) : { value: out.text(node), ref: '' };
      return { node, name, ref, setup: out.hold(name, node, value) };
    });
    this.args = held;
    this.setup = held.map(({ setup }) => setup).join(' ');
  }

  arg(index: number): HeldArgument {
    const arg = this.args.at(index);
    if (arg) return arg;
    throw new NotFollowed(`this form of ${this.call.callee}`, this.call.position);
  }

  /** The call itself, with some arguments replaced. */
  text(replaced: Record<number, string> = {}): string {
    return `${this.call.callee}(${this.args.map(({ name }, at) => replaced[at] ?? name).join(', ')})`;
  }

  site({ node }: HeldArgument, operation: Operation) {
    const { out, call } = this;
    const pointee = pointeeOf(out.unit, out.typeOf(node));
    const numeric = pointee && numericOf(out.unit, withoutAtomic(pointee));
    const unitBytes = numeric && (numeric.width === 3 ? scalars[numeric.scalar].bytes : numeric.sizeBytes);
    return accessSite(out, call, {
      operation,
      space: sharedSpaceOf(out.unit, pointee),
      builtIn: call.callee,
      unitBytes,
    });
  }

  /** Its result if `test` passes, and otherwise `instead`. */
  guarded(test: string, instead = '0', before = ''): string {
    const { out, call, setup } = this;
    if (/^(vstore|atomic_(init|store|flag_clear))/.test(call.callee))
      return `({ ${setup} ${before} if (${test}) ${this.text()}; (void)0; })`;
    const result = out.name();
    return `({ ${setup} ${valueTypeOf(this.text())} ${result} = ${instead}; if (${test}) ${result} = ${this.text()}; ${result}; })`;
  }
}

const pointee = ({ name, ref }: HeldArgument): Probe => ({
  ref,
  address: `clpad_address(${name})`,
  size: `sizeof(*${name})`,
  alignment: `sizeof(*${name})`,
});

function vectorAccess(held: HeldCall, [, verb, aligned, half, digits]: string[]): string {
  const [pointer, offset, width] = [held.arg(-1), held.arg(-2), Number(digits || 1)];
  const lane = half ? '2' : `sizeof(*${pointer.name})`;
  const stride = `${aligned && width === 3 ? 4 : width} * ${lane}`;
  const probe = {
    ref: pointer.ref,
    address: `clpad_address(${pointer.name}) + (size_t)${offset.name} * ${stride}`,
    size: `${width} * ${lane}`,
    alignment: aligned ? stride : lane,
  };
  if (verb === 'load') return held.guarded(probeText(held.site(pointer, 'read'), probe));
  // Storing to a private array first gives the very bytes that are written.
  const copy = held.out.name();
  const array = `${half ? 'unsigned short' : valueTypeOf(`*${pointer.name}`)} ${copy}[${width + (width % 2)}] __attribute__((aligned(32)));`;
  const store = held.text({ 1: '0', 2: half ? `(private half *)${copy}` : copy });
  return held.guarded(probeText(held.site(pointer, 'write'), { ...probe, value: copy }), '', `${array} ${store};`);
}

function atomicAccess(held: HeldCall): string {
  const { callee } = held.call;
  const target = held.arg(0);
  const site = held.site(target, callee === 'atomic_init' ? 'write' : 'atomic');
  const isSet = /^atom(ic)?_(xchg|exchange|store|flag_clear)/.test(callee);
  const test = probeText(isSet ? { ...site, operation: 'CLPAD_ATOMIC_SET' } : site, pointee(target));
  if (!callee.includes('compare_exchange')) return held.guarded(test);
  // A stray exchange succeeds, or its loop would never end.
  return held.guarded(`${probeText(held.site(held.arg(1), 'read'), pointee(held.arg(1)))} && ${test}`, '1');
}

/** Such as `sincos`, which stores a second result. */
function secondResult(held: HeldCall): string {
  const { out, setup, args } = held;
  const [pointer, second, result] = [held.arg(-1), out.name(), out.name()];
  const call = held.text({ [args.length - 1]: `&${second}` });
  const test = probeText(held.site(pointer, 'write'), { ...pointee(pointer), value: `&${second}` });
  return `({ ${setup} ${valueTypeOf(`*${pointer.name}`)} ${second} = 0; ${valueTypeOf(call)} ${result} = ${call}; if (${test}) *${pointer.name} = ${second}; ${result}; })`;
}

/** The group's items make the copy between them, at once, and count as one more party. A stray copy moves nothing. */
function groupCopy(held: HeldCall): string {
  const { out, call } = held;
  out.program.table.needs.copies = true;
  const [count, at, value, fits, event] = [out.name(), out.name(), out.name(), out.name(), out.name()];
  const sides = (['write', 'read'] as const).map((operation, index) => {
    const pointer = held.arg(index);
    const site = held.site(pointer, operation);
    const stride = call.args.length === 5 && site.space === 'global' ? held.arg(3).name : '1';
    const [ref, element] = [out.name(), `${pointer.name} + ${at} * ${stride}`];
    const { address, size } = pointee(pointer);
    const probe = { ref, address: `clpad_address(${element})`, size, alignment: size, value: `&${value}` };
    return {
      element,
      began: `clpad_copy_began(clpad, ${site.number}, ${site.operation}, ${ref}, ${address}, ${size}, ${count}, ${stride}, ${event});`,
      test: `clpad_ref ${ref} = ${pointer.ref}; ${fits} &= clpad_copy_fits(clpad, ${site.number}, ${site.operation}, &${ref}, ${address}, ${size}, ${count}, ${stride});`,
      touch: `${probeText({ ...site, operation: `${site.operation} | CLPAD_BY_COPY` }, probe)};`,
    };
  });
  const [target, source] = sides.map(({ element }) => `*(${element})`);
  const both = (key: 'test' | 'began' | 'touch') => sides.map((side) => side[key]).join(' ');
  const start = `size_t ${count} = ${held.arg(2).name}; clpad_event ${event} = clpad_event_for(clpad, ${held.arg(-1).name}); bool ${fits} = 1;`;
  const moves = `for (size_t ${at} = CLPAD_GROUP_PLACE; ${at} < ${count}; ${at} += CLPAD_GROUP_SIZE) { ${valueTypeOf(`${source}`)} ${value} = ${source}; ${both('touch')} ${target} = ${value}; }`;
  return `({ ${held.setup} ${start} ${both('test')} ${both('began')} if (${fits}) ${moves} ${event}; })`;
}

/** Statements that end the copies whose events are listed. */
export function copiesEndText(out: Rewriter, call: Call): string {
  const held = new HeldCall(out, call);
  out.program.table.needs.copies = true;
  const [list, events, at] = [held.arg(1), out.name(), out.name()];
  const site = held.site(list, 'read');
  const test = probeText(site, pointee({ ...list, name: `(${events} + ${at})` }));
  return `${held.setup} const clpad_event *${events} = ${list.name}; for (int ${at} = 0; ${at} < ${held.arg(0).name} && ${test}; ${at}++) clpad_copy_ended(clpad, ${events}[${at}]); clpad_waited(clpad, ${site.number});`;
}

export const isGroupCopy = (name: string) => /^async_work_group_(strided_)?copy$/.test(name);

const vectorFunction = /^v(load|store)(a?)(_half)?(\d*)(?:_rt[eznp])?$/;

/** Undefined for a built-in that makes no such access. */
export function builtInAccessText(out: Rewriter, call: Call): string | undefined {
  const { callee, args } = call;
  const vector = vectorFunction.exec(callee);
  if (vector) return vectorAccess(new HeldCall(out, call), vector);
  if (isGroupCopy(callee)) return groupCopy(new HeldCall(out, call));
  if (/^(sincos|fract|modf|frexp|lgamma_r|remquo)$/.test(callee)) return secondResult(new HeldCall(out, call));
  const isAtomic = /^atom(ic)?_/.test(callee) && args[0] && isPointer(out.unit.typeOf(args[0]));
  return isAtomic ? atomicAccess(new HeldCall(out, call)) : undefined;
}
