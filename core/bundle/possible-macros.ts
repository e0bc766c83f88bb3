// Macros as they may stand on any device and in any configuration: each name has one or more possible definitions.
import { lazy } from '../lazy';
import { doublingsAround } from '../numbers';
import { isBuiltInConstant } from '../source/built-in-constants';
import { conditionHolds } from '../source/condition';
import { expand } from '../source/expand';
import { spell, type Token, tokensOf } from '../source/lex';
import { type Macro, parseMacro } from '../source/macro';

/** Parsed when first needed. `undefined` stands for a name that is not defined. */
export type Definition = (() => Macro | undefined) | undefined;

/** `text` is what follows `#define`. */
export const definitionOf = (text: string): Definition => lazy(() => parseMacro(tokensOf(text)));

/** Whether it is defined, and as what, is up to the compiler. */
export const compilersOwn: Definition = () => undefined;

const isReserved = (name: string) =>
  /^(_[_A-Z]|cl_|cles_|CL_|CLK_|FP_|HALF_|POCL|LLVM_|CLANG_|as_[a-z]+\d*$|M_\w+_H$|NULL$|kernel_exec$)/.test(name) ||
  isBuiltInConstant(name, () => true);

// Headers that are shared with host code choose by these.
const versionMacros = ['__OPENCL_VERSION__', '__OPENCL_C_VERSION__'];
const versions = [100, 110, 120, 200, 210, 220, 300];
const neverDefined = ['__CUDACC__', '__CUDA_ARCH__', '__HIPCC__', '__METAL_VERSION__', '_OPENMP', '_MSC_VER'];

const mostOutcomes = 256;
const mostTokens = 100_000;

export class PossibleMacros {
  private readonly definitions = new Map<string, Definition[]>();
  /** For each branch that may or may not be taken, what its changes replaced. */
  private readonly replaced: Map<string, Definition[]>[] = [];

  /** With `numbersVary`, any macro that is a plain number may be given another. */
  constructor(private readonly numbersVary: boolean) {}

  get(name: string): Definition[] {
    return this.definitions.get(name) ?? [isReserved(name) && !neverDefined.includes(name) ? compilersOwn : undefined];
  }

  set(name: string, definitions: Definition[]): void {
    const replaced = this.replaced.at(-1);
    if (replaced && !replaced.has(name)) replaced.set(name, this.get(name));
    this.definitions.set(name, definitions);
  }

  /** Follows each branch from the same start. Afterwards a name may be as any of them left it. */
  followEach(branches: (() => void)[]): void {
    const endings = branches.map((follow) => {
      const replaced = new Map<string, Definition[]>();
      this.replaced.push(replaced);
      follow();
      this.replaced.pop();
      const ending = new Map([...replaced.keys()].map((name) => [name, this.get(name)]));
      for (const [name, before] of replaced) this.definitions.set(name, before);
      return ending;
    });
    for (const name of new Set(endings.flatMap((ending) => [...ending.keys()])))
      this.set(name, [...new Set(endings.flatMap((ending) => ending.get(name) ?? this.get(name)))]);
  }

  /** Nothing when it may go either way. */
  holds(condition: Token[], hasInclude: (name: string) => boolean): boolean | undefined {
    let isOpen = false;
    const outcomes = this.outcomes((choose) => {
      const lookUp = (name: string) => {
        const definition = choose(name);
        const macro = definition?.();
        isOpen ||= definition === compilersOwn || (this.numbersVary && macro?.body.some(isNumber) === true);
        return macro;
      };
      return conditionHolds(expandWith(condition, lookUp, true), {
        isDefined({ text }) {
          if (versionMacros.includes(text)) return true;
          isOpen ||= choose(text) === compilersOwn;
          return choose(text) !== undefined;
        },
        ask: () => (isOpen = true),
        readAsZero: () => void (isOpen ||= this.numbersVary),
        hasInclude: (operand) => hasInclude(headerName(operand) ?? ''),
      });
    });
    return isOpen || outcomes.length > mostOutcomes || new Set(outcomes).size > 1 ? undefined : outcomes[0];
  }

  /** What the operand of an `#include` may come to. */
  headerNames(operand: Token[]): string[] {
    const names = this.outcomes(
      (choose) => headerName(expandWith(operand, (name) => choose(name)?.(), false)),
      (name) => this.get(name).flatMap((definition) => this.withLikelyValues(name, definition)),
    );
    return [...new Set(names)].filter((name) => name !== undefined);
  }

  /** A file's name needs an actual value, where a condition can be left open. */
  private withLikelyValues(name: string, definition: Definition): Definition[] {
    const ownValues = definition === compilersOwn ? (versionMacros.includes(name) ? versions : [1]) : [];
    const proposed = this.numbersVary ? doublingsAround(Number(spell(definition?.()?.body ?? []))) : [];
    return [definition, ...[...ownValues, ...proposed].map((value) => definitionOf(`${name} ${value}`))];
  }

  /** Evaluates once for each combination of the definitions that the evaluation looks at. */
  private outcomes<T>(
    evaluate: (choose: (name: string) => Definition) => T,
    definitionsOf = (name: string) => this.get(name),
  ): T[] {
    const outcomes: T[] = [];
    const combinations = [new Map<string, Definition>()];
    for (const chosen of combinations) {
      const choose = (name: string) => {
        if (!chosen.has(name)) {
          const [first, ...others] = definitionsOf(name);
          for (const other of others) combinations.push(new Map(chosen).set(name, other));
          chosen.set(name, first);
        }
        return chosen.get(name);
      };
      if (outcomes.push(evaluate(choose)) > mostOutcomes) break;
    }
    return outcomes;
  }
}

const isNumber = ({ kind }: Token) => kind === 'number';

function expandWith(tokens: Token[], lookUp: (name: string) => Macro | undefined, inCondition: boolean): Token[] {
  let tokensLeft = mostTokens;
  const spend = (count: number) => (tokensLeft -= count) > 0;
  return expand(tokens, { lookUp, spend, nextCounter: () => 0, pragma() {} }, { inCondition });
}

function headerName(tokens: readonly Token[]): string | undefined {
  if (tokens[0]?.kind === 'string') return tokens[0].text.slice(1, -1);
  const close = tokens.findIndex((token) => token.text === '>');
  return tokens[0]?.text === '<' && close > 0 ? spell(tokens.slice(1, close)) : undefined;
}
