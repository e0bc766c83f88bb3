import type { Position } from '../outcome';
import type { ScalarName } from '../types/cl-type';
import type { Access } from '../types/signature';
import type { MacroUse, Token } from './lex';

// The syntax of OpenCL C after preprocessing. Brackets that only group are not kept.

/** Where a node is in the user's text. A node that a macro helped to write covers that macro's whole use. */
export interface Located {
  position: Position;
  /** Just after its last character. */
  end: Position;
  /** The macro whose body wrote the node's own operator, name or keyword. Missing for a macro's arguments. */
  origin?: MacroUse;
}

/** Code that the tree cannot represent. It is printed as it stands. */
export interface Unknown extends Located {
  kind: 'unknown';
  /** Fits "CLPad cannot follow …", such as `inline assembly`. */
  what: string;
  tokens: readonly Token[];
}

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
  isVolatile?: boolean;
  isRestrict?: boolean;
  isPipe?: boolean;
  access?: Access;
  /** Those written among the type's words, or after a pointer's star. */
  attributes?: Attribute[];
}

interface Definition extends Located {
  /** Such as `struct Span`. `position` is the tag's, where there is one. */
  tag?: string;
  /** Those of the type itself, written after its keyword or its closing brace. */
  ownAttributes: Attribute[];
}

export interface RecordSyntax extends Definition {
  kind: 'record';
  isUnion: boolean;
  /** An anonymous member has an empty name. */
  fields: Declaration[];
}

export interface Enumerator extends Located {
  name: string;
  value?: Expression;
  /** Its value is `offset` more than the last one written, or than 0. */
  counted: { from?: Expression; offset: number };
}

export interface EnumSyntax extends Definition {
  kind: 'enum';
  enumerators: Enumerator[];
}

/** What a function declares a name or a tag as. A tag has no type until its definition is read. */
export type Binding = Declaration | Enumerator;
export interface TagBinding {
  definition?: RecordSyntax | EnumSyntax;
}

export interface NamedType {
  kind: 'named';
  /** A built-in in its short spelling (`uint`, `float4`, `image2d_t`), a typedef, or `struct Span`. */
  name: string;
  /** The words of an integer type, such as `unsigned int`, where they differ from its name. */
  spelling?: string;
  /** The typedef or tag, when the function declares it. Otherwise the name is the unit's. */
  local?: Declaration | TagBinding;
  position?: Position;
}

export type TypeSyntax = Qualifiers &
  (
    | NamedType
    | { kind: 'pointer'; to: TypeSyntax }
    | { kind: 'array'; element: TypeSyntax; length?: Expression }
    | { kind: 'function'; returns: TypeSyntax; parameters: Declaration[]; isVariadic?: boolean }
    | { kind: 'typeof'; operand: Expression }
    | RecordSyntax
    | EnumSyntax
  );

/** A variable, parameter, field or typedef. Those of one statement share the type that their declarators start from. */
export interface Declaration extends Located {
  /** Empty for an unnamed parameter or member, or where only a type is defined. */
  name: string;
  type: TypeSyntax;
  /** Where the type's words start. `position` is the name's. */
  start: Position;
  readonly init?: Expression;
  isTypedef?: boolean;
  isParameter?: boolean;
  /** Such as `static`, `inline` and `kernel`, as written. */
  specifiers?: string[];
  /** Those after the declarator. `attributesOf` adds the type's. */
  attributes?: Attribute[];
  bitWidth?: Expression;
}

export type UnaryOperator = '+' | '-' | '!' | '~' | '*' | '&';
// prettier-ignore
export type BinaryOperator =
  | '+' | '-' | '*' | '/' | '%' | '<<' | '>>' | '&' | '|' | '^' | '&&' | '||' | '<' | '<=' | '>' | '>=' | '==' | '!=';

export interface ListItem {
  /** `.rows[2] =` has two. */
  designators?: ({ field: string } | { index: Expression })[];
  value: Expression;
}

export type Expression =
  | Unknown
  | (Located &
      /** `local` is the parameter, variable or enumerator of the function. Otherwise the name is the unit's. */
      (
        | { kind: 'name'; name: string; local?: Binding }
        /** Also a character, `true`, `false` or `NULL`. `text` holds what a double cannot. */
        | { kind: 'number'; value: number; scalar: ScalarName; isFloat: boolean; text: string }
        /** With its quotes. Strings that stand side by side are joined by a space. */
        | { kind: 'string'; text: string }
        | { kind: 'unary'; operator: UnaryOperator; operand: Expression }
        | { kind: 'update'; operator: '++' | '--'; isPrefix: boolean; target: Expression }
        | { kind: 'binary'; operator: BinaryOperator; left: Expression; right: Expression }
        /** `a += b` has the operator `+`; a plain assignment has none. */
        | { kind: 'assign'; operator?: BinaryOperator; target: Expression; value: Expression }
        /** `a ?: b` has no `whenTrue`. */
        | { kind: 'conditional'; condition: Expression; whenTrue?: Expression; whenFalse: Expression }
        | { kind: 'comma'; left: Expression; right: Expression }
        | { kind: 'call'; callee: string; args: Expression[] }
        | { kind: 'index'; base: Expression; index: Expression }
        /** A field or a swizzle: `v.xy`, `v.s0`, `p->next`. */
        | { kind: 'member'; base: Expression; name: string; throughPointer: boolean }
        /** Also `(float4)(x)`, which copies one scalar to every lane. */
        | { kind: 'cast'; type: TypeSyntax; operand: Expression }
        /** `(float4)(a, b.xy, c)`: two parts or more. */
        | { kind: 'vector'; type: TypeSyntax; parts: Expression[] }
        | { kind: 'sizeof'; operand: Expression }
        /** A type where a value could stand, as in `sizeof(int)` or `vec_step(float4)`. */
        | { kind: 'type'; type: TypeSyntax }
        /** `{ a, .b = 2 }`. It has a type when it is a compound literal. */
        | { kind: 'list'; type?: TypeSyntax; items: ListItem[] }
        /** `({ ...; value; })` */
        | { kind: 'statements'; body: Block }
      ));

export type ExpressionOf<Kind> = Extract<Expression, { kind: Kind }>;

export interface Block extends Located {
  kind: 'block';
  statements: Statement[];
}

export type Statement = {
  /** Pragmas and attributes that belong to it and must stay before it, such as `#pragma unroll`. */
  pragmas?: string[];
  attributes?: Attribute[];
} & (
  | Block
  /** `partial` is what could be made of it, leaving out `strayWords`: undeclared names that stand where `static` would. */
  | (Unknown & { partial?: Statement; strayWords?: Token[] })
  | (Located &
      (
        | { kind: 'declare'; declarations: Declaration[] }
        | { kind: 'expression'; expression: Expression }
        | { kind: 'if'; condition: Expression; whenTrue: Statement; whenFalse?: Statement }
        | { kind: 'for'; init?: Statement; condition?: Expression; step?: Expression; body: Statement }
        | { kind: 'while' | 'do'; condition: Expression; body: Statement }
        /** Cases fall through, as in C. `default` has no value. */
        | { kind: 'switch'; value: Expression; cases: { value?: Expression; statements: Statement[] }[] }
        | { kind: 'return'; value?: Expression }
        | { kind: 'break' | 'continue' | 'empty' }
        | { kind: 'goto'; label: string }
        | { kind: 'label'; label: string; statement: Statement }
        /** One that holds from here on, such as `#pragma OPENCL FP_CONTRACT OFF`. */
        | { kind: 'pragma'; text: string }
      ))
);

export type StatementOf<Kind> = Extract<Statement, { kind: Kind }>;

/** A function's definition or prototype. The read-only parts are parsed when first read. */
export interface FunctionSyntax extends Located {
  kind: 'function';
  name: string;
  /** `position` is the name's. */
  start: Position;
  isKernel: boolean;
  isDefinition: boolean;
  isStatic: boolean;
  /** Where `inline` is written. */
  inlineAt?: Position;
  /** Everything before the body: a `declare` statement, or an unknown one. */
  readonly head: Statement;
  readonly returns: TypeSyntax;
  readonly parameters: Declaration[];
  readonly attributes: Attribute[];
  readonly body: Block | undefined;
}

/** What stands at program scope: a function, or a `declare`, `pragma`, `empty` or unknown statement. */
export type Item = FunctionSyntax | Statement;
