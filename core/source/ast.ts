import type { Position } from '../outcome';
import type { Access } from '../types/signature';

// The syntax of OpenCL C after preprocessing. What a macro produced has the position of the macro's use.

export type AddressSpace = 'global' | 'local' | 'constant' | 'private' | 'generic';

export interface Attribute {
  /** Without surrounding underscores: `reqd_work_group_size`. */
  name: string;
  args: Expression[];
}

/** In `global const float *p`, the space and `const` qualify the `float`, not the pointer. */
export interface Qualifiers {
  space?: AddressSpace;
  isConst?: boolean;
  access?: Access;
}

export interface RecordSyntax {
  kind: 'record';
  isUnion: boolean;
  /** Such as `struct Span`. */
  tag?: string;
  /** An anonymous member has an empty name. */
  fields: Declaration[];
  position: Position;
}

export interface EnumSyntax {
  kind: 'enum';
  /** Such as `enum Mode`. */
  tag?: string;
  enumerators: { name: string; value?: Expression; position: Position }[];
  position: Position;
}

export type TypeSyntax = Qualifiers &
  /** A built-in in its short spelling (`uint`, `float4`, `image2d_t`), a typedef, or `struct Span`. */
  (
    | { kind: 'named'; name: string }
    | { kind: 'pointer'; to: TypeSyntax }
    | { kind: 'array'; element: TypeSyntax; length?: Expression }
    | { kind: 'function'; returns: TypeSyntax; parameters: Declaration[] }
    | RecordSyntax
    | EnumSyntax
  );

/** A variable, parameter, field or typedef. */
export interface Declaration {
  /** Empty for an unnamed parameter or member. */
  name: string;
  type: TypeSyntax;
  position: Position;
  readonly init?: Expression;
  isTypedef?: boolean;
  isBitField?: boolean;
  /** The lanes that `ext_vector_type` gives a typedef. */
  vectorWidth?: Expression;
}

export type UnaryOperator = '+' | '-' | '!' | '~' | '*' | '&';
// prettier-ignore
export type BinaryOperator =
  | '+' | '-' | '*' | '/' | '%' | '<<' | '>>' | '&' | '|' | '^' | '&&' | '||' | '<' | '<=' | '>' | '>=' | '==' | '!=';

export type Expression = { position: Position } & (
  | { kind: 'name'; name: string }
  /** Also a character, `true`, `false` or `NULL`. `text` holds what a double cannot. */
  | { kind: 'number'; value: number; isFloat: boolean; isUnsigned: boolean; text: string }
  | { kind: 'string'; text: string }
  | { kind: 'unary'; operator: UnaryOperator; operand: Expression }
  | { kind: 'update'; operator: '++' | '--'; isPrefix: boolean; target: Expression }
  | { kind: 'binary'; operator: BinaryOperator; left: Expression; right: Expression }
  /** `a += b` has the operator `+`; a plain assignment has none. */
  | { kind: 'assign'; operator?: BinaryOperator; target: Expression; value: Expression }
  | { kind: 'conditional'; condition: Expression; whenTrue: Expression; whenFalse: Expression }
  | { kind: 'comma'; left: Expression; right: Expression }
  | { kind: 'call'; callee: string; args: Expression[] }
  | { kind: 'index'; base: Expression; index: Expression }
  /** A field or a swizzle: `v.xy`, `v.s0`, `p->next`. */
  | { kind: 'member'; base: Expression; name: string; throughPointer: boolean }
  /** Also `(float4)(x)`, which copies one scalar to every lane. */
  | { kind: 'cast'; type: TypeSyntax; operand: Expression }
  /** `(float4)(a, b.xy, c)`: two parts or more. */
  | { kind: 'vector'; type: TypeSyntax; parts: Expression[] }
  | { kind: 'sizeof'; type?: TypeSyntax; operand?: Expression }
  /** `{ a, .b = 2 }`. It has a type when it is a compound literal. */
  | { kind: 'list'; type?: TypeSyntax; items: { field?: string; index?: Expression; value: Expression }[] }
  /** Half-typed code, inline assembly or a compiler's extension. */
  | { kind: 'unknown' }
);

export interface Block {
  kind: 'block';
  statements: Statement[];
  position: Position;
  /** The closing brace. */
  end: Position;
}

export type Statement =
  | Block
  | ({ position: Position } & (
      | { kind: 'declare'; declarations: Declaration[] }
      | { kind: 'expression'; expression: Expression }
      | { kind: 'if'; condition: Expression; whenTrue: Statement; whenFalse?: Statement }
      | { kind: 'for'; init?: Statement; condition?: Expression; step?: Expression; body: Statement; end: Position }
      | { kind: 'while' | 'do'; condition: Expression; body: Statement }
      /** Cases fall through, as in C. `default` has no value. */
      | { kind: 'switch'; value: Expression; cases: { value?: Expression; statements: Statement[] }[] }
      | { kind: 'return'; value?: Expression }
      | { kind: 'break' | 'continue' | 'empty' }
      | { kind: 'goto'; label: string }
      | { kind: 'label'; label: string; statement: Statement }
    ));

/** A function's definition or prototype. The read-only parts are parsed when first read. */
export interface FunctionSyntax {
  name: string;
  /** Of the name. */
  position: Position;
  start: Position;
  end: Position;
  isKernel: boolean;
  isDefinition: boolean;
  isStatic: boolean;
  /** Where `inline` is written. */
  inlineAt?: Position;
  readonly returns: TypeSyntax;
  readonly parameters: Declaration[];
  readonly attributes: Attribute[];
  readonly body: Block | undefined;
}
