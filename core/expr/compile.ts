import jsep from 'jsep';
import { Refusal } from '../outcome';
import { foldingFunctions, functions } from './functions';
import { parseLiteral } from './literal';
import { binaryOperators, unaryOperators } from './operators';
import type { Value } from './value';

type Run = (values: readonly Value[]) => Value;

export interface Compiled {
  names: string[];
  /** Takes one value for each name, in order. */
  run: Run;
}

const maxLength = 4096;
const maxDepth = 256;
const maxCached = 4096;

// What C's preprocessor takes for one number.
const numberToken = /\.?\d(?:[ep][+-]|[\w.])*/iy;
const hexIntegerToken = /0x[\da-f]+[ul]*(?![\w.])/iy;

jsep.removeAllLiterals();
jsep.hooks.add('gobble-token', function (env) {
  numberToken.lastIndex = hexIntegerToken.lastIndex = this.index;
  const raw = (hexIntegerToken.exec(this.expr) ?? numberToken.exec(this.expr))?.[0];
  if (raw === undefined) return;
  this.index += raw.length;
  env.node = { type: 'Literal', raw };
});

const problem = (source: string, text: string) =>
  new Refusal(`Cannot read "${source.length > 60 ? `${source.slice(0, 60)}…` : source}": ${text}.`);

function parse(source: string): jsep.Expression {
  if (source.length > maxLength) throw problem(source, `it is over ${maxLength} characters. Split it into vars`);
  try {
    // jsep would take `?.` for JavaScript's optional chaining, and a pasted no-break space for a letter.
    return jsep(source.replaceAll('?.', '? .').replace(/\s/g, ' '));
  } catch (error) {
    if (error instanceof RangeError) throw problem(source, 'it is nested too deeply. Split it into vars');
    throw problem(source, `${(error as Error).message}. Write it as a C expression`);
  }
}

function toClosures(source: string): Compiled {
  const names: string[] = [];

  function call(name: string, args: Run[]): Run {
    const compute = functions.get(name);
    if (!compute) throw problem(source, `there is no function ${name}. Use one of ${[...functions.keys()].join(', ')}`);
    if (args.length > 2 && foldingFunctions.includes(name)) return args.reduce((a, b) => call(name, [a, b]));
    const [a, b, c] = args;
    if (!a || args.length !== compute.length) {
      throw problem(
        source,
        `${name} takes ${compute.length} argument${compute.length > 1 ? 's' : ''}, not ${args.length}`,
      );
    }
    return (values) => compute(a(values), b ? b(values) : 0, c ? c(values) : 0);
  }

  function binary(operator: string, left: Run, right: Run): Run {
    if (operator === '&&') return (values) => (left(values) !== 0 && right(values) !== 0 ? 1 : 0);
    if (operator === '||') return (values) => (left(values) !== 0 || right(values) !== 0 ? 1 : 0);
    const compute = binaryOperators[operator];
    if (!compute) throw problem(source, `${operator} is not a C operator${operator === '**' ? '. Use pow' : ''}`);
    return (values) => compute(left(values), right(values));
  }

  function build(expression: jsep.Expression, depth: number): Run {
    if (depth > maxDepth) throw problem(source, 'it is nested too deeply. Split it into vars');
    const inner = (child: jsep.Expression) => build(child, depth + 1);
    const node = expression as jsep.CoreExpression;
    switch (node.type) {
      case 'Literal': {
        const value = parseLiteral(node.raw);
        if (value === undefined) throw problem(source, `${node.raw} is not a number as C writes it`);
        return () => value;
      }
      case 'Identifier': {
        if (!names.includes(node.name)) names.push(node.name);
        const slot = names.indexOf(node.name);
        return (values) => values[slot] ?? NaN;
      }
      case 'UnaryExpression': {
        const [compute, argument] = [unaryOperators[node.operator], inner(node.argument)];
        if (compute) return (values) => compute(argument(values));
        break;
      }
      case 'BinaryExpression':
        return binary(node.operator, inner(node.left), inner(node.right));
      case 'ConditionalExpression': {
        const [test, yes, no] = [inner(node.test), inner(node.consequent), inner(node.alternate)];
        return (values) => (test(values) !== 0 ? yes(values) : no(values));
      }
      case 'CallExpression':
        if (typeof node.callee.name === 'string') return call(node.callee.name, node.arguments.map(inner));
    }
    throw problem(source, 'it is not one expression. Use numbers, names, C operators and functions, without casts');
  }

  return { names, run: build(parse(source), 0) };
}

const cache = new Map<string, Compiled>();

export function compile(source: string): Compiled {
  let compiled = cache.get(source);
  if (!compiled) {
    if (cache.size >= maxCached) cache.clear();
    cache.set(source, (compiled = toClosures(source)));
  }
  return compiled;
}
