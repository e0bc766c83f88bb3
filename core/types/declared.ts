import { type ClType, parseNumericType } from './cl-type';
import { type Access, imageKinds, type KernelArg } from './signature';

/** An argument as a driver describes it. */
export interface DeclaredArg {
  name: string;
  type: string;
  space: 'global' | 'local' | 'constant' | 'private';
  /** Present for images and pipes. */
  access?: Access;
  isConst: boolean;
}

const unqualified = (type: string) =>
  type
    .replace(/\b(__)?(global|local|constant|private|const|volatile|restrict|read_only|write_only|read_write)\b/g, '')
    .trim();

/** The name of the type that the argument is, or points to. */
const dataTypeName = ({ type }: DeclaredArg) => unqualified(type).replace(/\s*\*$/, '');

const atomicName = /^atomic_(u?int|u?long|float|double)$|^_Atomic\((.*)\)$/;
const builtInType = (name: string) => parseNumericType(name.replace(atomicName, '$1$2'));
const isOpaque = (arg: DeclaredArg) => arg.access !== undefined || /^(sampler|queue)_t$/.test(unqualified(arg.type));

/** The types among these arguments that only the device can lay out. */
export function namedTypes(args: readonly DeclaredArg[]): string[] {
  const names = args.filter((arg) => !isOpaque(arg)).map(dataTypeName);
  return [...new Set(names)].filter((name) => name !== 'void' && !builtInType(name));
}

export function resolveArg(declared: DeclaredArg, layouts: ReadonlyMap<string, ClType>): KernelArg {
  const { name, space, access, isConst } = declared;
  const type = unqualified(declared.type);
  const unsupported = (reason: string): KernelArg => ({ name, type, kind: 'unsupported', reason });
  if (isOpaque(declared)) {
    const imageKind = imageKinds.find((kind) => kind === type);
    if (imageKind && access) return { name, type, kind: 'image', imageKind, access };
    if (type === 'sampler_t') return { name, type, kind: 'sampler' };
    return unsupported('CLPad cannot make pipes, device queues, or depth and buffer images');
  }
  const dataName = dataTypeName(declared);
  const layout = builtInType(dataName) ?? layouts.get(dataName);
  if (space === 'local') return { name, type, kind: 'local', element: layout };
  if (space !== 'private') {
    return { name, type, kind: 'buffer', space, isConst: isConst || space === 'constant', element: layout };
  }
  return layout ? { name, type, kind: 'value', valueType: layout } : unsupported(`the layout of ${type} is unknown`);
}
