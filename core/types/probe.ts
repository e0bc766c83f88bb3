import type { Declaration, TypeSyntax } from '../source/ast';
import { definitionsDigest } from '../source/digest';
import { membersOf, type ProgramModel, resolveType, type UnitModel } from '../source/model';
import { type ClType, numericType, parseNumericType } from './cl-type';
import { kindCount, ProbeSource, type Answers, typeOfKind } from './probe-source';

export interface TypeProbe {
  /** Goes after the unit's own text, and is built with the same options. Empty when there is nothing to ask. */
  source: string;
  /** On one device with the same options, equal keys have equal answers. */
  key: string;
  /**
   * `answer` gives a kernel's CL_KERNEL_COMPILE_WORK_GROUP_SIZE. A typedef of a pointer is described by what it
   * points to. A type with no size, such as `void` or an opaque struct, is left out.
   */
  read(answer: (kernel: string) => [number, number, number]): Map<string, ClType>;
}

type Describe = (answers: Answers) => ClType | undefined;

const maxNesting = 32;

const arrayOf = (element: ClType, length: number): ClType => ({
  kind: 'array',
  name: element.name.replace(/(?=\[)|$/, `[${length}]`),
  sizeBytes: element.sizeBytes * length,
  element,
  length,
});

const hasNoSize = (type: TypeSyntax) =>
  type.kind === 'function' ||
  (type.kind === 'array' && !type.length) ||
  (type.kind === 'named' && /^(|void|(struct|union) .*|image\w+_t|sampler_t|queue_t)$/.test(type.name));

function describer(unit: UnitModel, probe: ProbeSource) {
  const records = new Map<Declaration[], Describe>();

  function record(fields: Declaration[], object: string, depth: number): Describe {
    const alias = probe.alias(object);
    const size = probe.ask(`sizeof(${alias})`);
    const members = membersOf(fields).flatMap(({ name, type, bitWidth }) => {
      if (bitWidth || hasNoSize(resolveType(unit, type))) return [];
      // A member's offset and its kind share one number, which halves the kernels.
      const member = `((${alias} *)0)->${name}`;
      const both = probe.ask(`__builtin_offsetof(${alias}, ${name}) * ${kindCount} + CLPAD_KIND(${member})`);
      return [{ name, both, describe: describe(type, member, depth + 1, (answers) => both(answers) % kindCount) }];
    });
    return (answers) => ({
      kind: 'struct',
      name: '',
      sizeBytes: size(answers),
      fields: members.flatMap(({ name, both, describe }) => {
        const type = describe(answers);
        const offsetBytes = Math.floor(both(answers) / kindCount);
        return type && offsetBytes >= 0 ? [{ name, offsetBytes, type }] : [];
      }),
    });
  }

  /** `object` is an expression of the type. */
  function describe(
    written: TypeSyntax,
    object: string,
    depth: number,
    askedKind?: (answers: Answers) => number,
  ): Describe {
    const type = resolveType(unit, written);
    if (hasNoSize(type) || depth > maxNesting) return () => undefined;
    if (type.kind === 'array') {
      const size = probe.ask(`sizeof(${object})`);
      const describeElement = describe(type.element, `(${object})[0]`, depth + 1);
      return (answers) => {
        const element = describeElement(answers);
        return element?.sizeBytes ? arrayOf(element, size(answers) / element.sizeBytes) : undefined;
      };
    }
    if (type.kind === 'record') {
      const layout = records.get(type.fields) ?? record(type.fields, object, depth);
      records.set(type.fields, layout);
      const name = written.kind === 'named' ? written.name : (type.tag ?? (type.isUnion ? 'union' : 'struct'));
      return (answers) => {
        const described = layout(answers);
        return described && { ...described, name };
      };
    }
    const atomic = type.kind === 'named' && type.name.startsWith('atomic_') && parseNumericType(type.name.slice(7));
    if (atomic) return () => atomic;
    const kind = askedKind ?? probe.ask(`CLPAD_KIND(${object})`);
    const isNumeric = type.kind === 'enum' || (type.kind === 'named' && parseNumericType(type.name));
    const size = isNumeric ? undefined : probe.ask(`sizeof(${object})`);
    return (answers) => typeOfKind(kind(answers)) ?? (size && arrayOf(numericType('uchar'), size(answers)));
  }

  return (typeName: string): Describe => {
    const [, name, extents = ''] = /^([\w$ ]+?) ?((?:\[\d+\])*)$/.exec(typeName) ?? [];
    if (!name) return () => undefined;
    const named: TypeSyntax = { kind: 'named', name };
    const resolved = resolveType(unit, named);
    const builtIn = parseNumericType(name);
    const base: Describe = builtIn
      ? () => builtIn
      : resolved.kind === 'pointer'
        ? describe(resolved.to, `*(${name})0`, 0)
        : describe(named, `*(${name} *)0`, 0);
    return (answers) => {
      const element = base(answers);
      if (!element || !Number.isFinite(element.sizeBytes)) return undefined;
      return (extents.match(/\d+/g) ?? []).map(Number).reduceRight(arrayOf, element);
    };
  };
}

/**
 * Drivers report an argument's type by its typedef's name. The model knows the type's structure; only the device's
 * compiler knows its sizes, offsets and kinds of number. `typeNames` have no pointer star and no qualifiers.
 */
export function planTypeProbe(model: ProgramModel, unit: number, typeNames: string[]): TypeProbe {
  const declared = model.units[unit];
  if (!declared) throw new RangeError(`The program has no unit ${unit}.`);
  const probe = new ProbeSource();
  const describe = describer(declared, probe);
  const names = [...new Set(typeNames)].sort();
  const types = names.map((name) => ({ name, describe: describe(name) }));
  const source = probe.text(declared.preprocessed.macros);
  return {
    source,
    key: [...names, definitionsDigest(declared, names), source].join('\n'),
    read(answer) {
      const answers = probe.kernels().flatMap((kernel) => answer(kernel));
      return new Map(
        types.flatMap(({ name, describe }) => {
          const type = describe(answers);
          return type ? [[name, type] as const] : [];
        }),
      );
    },
  };
}
