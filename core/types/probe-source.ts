import { type NumericType, numericTypes } from './cl-type';

/** The required group sizes of a probe's kernels, end to end. */
export type Answers = number[];

/** A kind is 0 for what is no number, and otherwise a place in `numericTypes`, from 1. */
export const kindCount = numericTypes.length + 1;
export const typeOfKind = (kind: number): NumericType | undefined => numericTypes[kind - 1];

const tooLarge = 2 ** 31 - 1;

function kindSum(accepts: (type: NumericType) => boolean): string {
  const term = (type: NumericType, index: number) => `CLPAD_IS(x, ${type.name}) * ${index + 1}`;
  return numericTypes.flatMap((type, index) => (accepts(type) ? [term(type, index)] : [])).join(' + ');
}

const isDouble = (type: NumericType) => type.scalar === 'double';
const isHalfVector = (type: NumericType) => type.scalar === 'half' && type.width > 1;

const optionalKinds = (extension: string, macro: string, accepts: (type: NumericType) => boolean) => `\
#ifdef ${extension}
#pragma OPENCL EXTENSION ${extension} : enable
#define ${macro}(x) ${kindSum(accepts)}
#else
#define ${macro}(x) 0
#endif`;

const preamble = () => `\
#pragma clang diagnostic ignored "-Weverything"
#define CLPAD_IS(x, type) __builtin_types_compatible_p(__typeof__(x), type)
${optionalKinds('cl_khr_fp64', 'CLPAD_DOUBLES', isDouble)}
${optionalKinds('cl_khr_fp16', 'CLPAD_HALVES', isHalfVector)}
#define CLPAD_KIND(x) (CLPAD_IS(x, signed char) + CLPAD_DOUBLES(x) + CLPAD_HALVES(x) + ${kindSum((type) => !isDouble(type) && !isHalfVector(type))})
#define CLPAD_SAY(n) ((n) < ${tooLarge} ? (n) + 1 : ${tooLarge})`;

/** Puts questions to a compiler. Each answer is a dimension of an empty kernel's required group size. */
export class ProbeSource {
  private readonly aliases: string[] = [];
  private readonly questions: string[] = [];

  /** A name for the type of an expression. */
  alias(object: string): string {
    const name = `clpad_type_${this.aliases.length}`;
    this.aliases.push(`typedef __typeof__(${object}) ${name};`);
    return name;
  }

  /** Asks for an integer constant expression. One too large for a group size is answered with NaN. */
  ask(expression: string): (answers: Answers) => number {
    const index = this.questions.push(expression) - 1;
    return (answers) => (answers[index] === tooLarge ? NaN : (answers[index] ?? NaN) - 1);
  }

  kernels(): string[] {
    return Array.from({ length: Math.ceil(this.questions.length / 3) }, (_, index) => `clpad_probe_${index}`);
  }

  /** `macros` are the unit's own: one defined after a struct must not rename its fields here. */
  text(macros: ReadonlyMap<string, { position?: unknown }>): string {
    if (this.questions.length === 0) return '';
    const kernels = this.kernels().map((name, index) => {
      const sizes = [0, 1, 2].map((axis) => `CLPAD_SAY(${this.questions[index * 3 + axis] ?? 0})`);
      return `__kernel __attribute__((reqd_work_group_size(${sizes.join(', ')}))) void ${name}(void) {}`;
    });
    const code = [preamble(), ...this.aliases, ...kernels].join('\n');
    const hidden = [...new Set(code.match(/[\w$]+/g))].filter((word) => macros.get(word)?.position);
    return ['', ...hidden.map((word) => `#undef ${word}`), code, ''].join('\n');
  }
}
