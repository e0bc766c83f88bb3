import { parseNumericType } from '../../types/cl-type';
import type { Binding, Declaration, TagBinding, TypeSyntax } from '../ast';
import { builtInTypeNames } from '../keywords';
import { attributesOf } from '../walk';

/** The unit's typedefs, each with whether it is a vector. How C parses depends on both. */
export type Typedefs = ReadonlyMap<string, boolean>;

export const isDeclaration = (binding: Binding | TagBinding): binding is Declaration => 'type' in binding;

/**
 * The scopes that are open inside a function. The parser binds each name as it reads it. Names of the unit are left
 * unbound, so that a header's tree can serve every unit that includes it.
 */
export class Binder {
  private readonly scopes: { names?: Map<string, Binding>; tags?: Map<string, TagBinding> }[] = [];
  private readonly vectors = new Set<Declaration>();

  constructor(readonly typedefs: Typedefs) {}

  within<Result>(read: () => Result): Result {
    this.scopes.push({});
    try {
      return read();
    } finally {
      this.scopes.pop();
    }
  }

  declare(binding: Binding): void {
    const scope = this.scopes.at(-1);
    if (!scope || !binding.name) return;
    if (isDeclaration(binding) && binding.isTypedef && this.declaresVector(binding)) this.vectors.add(binding);
    (scope.names ??= new Map()).set(binding.name, binding);
  }

  lookUp(name: string): Binding | undefined {
    for (let index = this.scopes.length - 1; index >= 0; index--) {
      const found = this.scopes[index]?.names?.get(name);
      if (found) return found;
    }
    return undefined;
  }

  /** A definition belongs to the innermost scope. A mention means the nearest tag, or else one yet to be defined. */
  tag(tag: string, isDefinition: boolean): TagBinding | undefined {
    const innermost = this.scopes.at(-1);
    if (!innermost) return undefined;
    const scope = (!isDefinition && this.scopes.findLast(({ tags }) => tags?.has(tag))) || innermost;
    const binding = scope.tags?.get(tag) ?? {};
    (scope.tags ??= new Map()).set(tag, binding);
    return binding;
  }

  isTypeName(name: string): boolean {
    const local = this.lookUp(name);
    return local ? isDeclaration(local) && !!local.isTypedef : builtInTypeNames.has(name) || this.typedefs.has(name);
  }

  isVector(type: TypeSyntax): boolean {
    if (type.kind !== 'named') return false;
    if (type.local) return isDeclaration(type.local) && this.vectors.has(type.local);
    return this.typedefs.get(type.name) ?? (parseNumericType(type.name)?.width ?? 1) > 1;
  }

  declaresVector(typedef: Declaration): boolean {
    if (typedef.type.kind !== 'named') return false;
    return this.isVector(typedef.type) || attributesOf(typedef).some(({ name }) => name === 'ext_vector_type');
  }
}
