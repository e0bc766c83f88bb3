import { type ClType, parseNumericType } from '../types/cl-type';
import { type DeclaredArg, resolveArg } from '../types/declared';
import type { Access, KernelInfo } from '../types/signature';

export type DeclaredKernel = Pick<KernelInfo, 'name' | 'args' | 'requiredGroupSize'>;

const spaces = ['private', 'global', 'constant', 'local'] as const;
const accesses: Record<string, Access> = { read_only: 'read', write_only: 'write', read_write: 'readWrite' };

const unescaped = (text: string) => decodeURIComponent(text.replace(/\\(?=[\dA-F]{2})/g, '%'));

/** Reads from clang's IR what a driver would say about each kernel. The IR must be made with `-cl-kernel-arg-info`. */
export function kernelsInIr(ir: string): DeclaredKernel[] {
  const nodes = new Map([...ir.matchAll(/^!(\d+) = !\{(.*)\}\r?$/gm)].map(([, id, items = '']) => [id, items]));
  const definitions = ir.matchAll(/^define [^@\n]*@(?:"([^"]+)"|([\w$.]+))\(.*!kernel_arg_name .*/gm);
  return [...definitions].flatMap(([header, quoted, plain = '']) => {
    // Newer versions of clang give each kernel a twin that other kernels call.
    if (plain.startsWith('__clang_ocl_kern_imp_')) return [];
    const list = (key: string) => {
      const items = nodes.get(new RegExp(`!${key} !(\\d+)`).exec(header)?.[1]) ?? '';
      return [...items.matchAll(/!"([^"]*)"|i\d+ (\d+)/g)].map(([, text, number]) => number ?? unescaped(text ?? ''));
    };
    const [types, baseTypes, qualifiers, spaceNumbers, accessNames] = [
      'type',
      'base_type',
      'type_qual',
      'addr_space',
      'access_qual',
    ].map((key) => list(`kernel_arg_${key}`));
    const args = list('kernel_arg_name').map((name, index) => {
      const declared: DeclaredArg = {
        name,
        type: types?.[index] ?? '',
        space: spaces[Number(spaceNumbers?.[index])] ?? 'global',
        access: accesses[accessNames?.[index] ?? ''],
        isConst: qualifiers?.[index]?.includes('const') ?? false,
      };
      return resolveArg(declared, typedefLayout(declared.type, baseTypes?.[index] ?? ''));
    });
    const [x, y = 1, z = 1] = list('reqd_work_group_size').map(Number);
    const kernel: DeclaredKernel = { name: quoted ? unescaped(quoted) : plain, args };
    return [x === undefined ? kernel : { ...kernel, requiredGroupSize: [x, y, z] }];
  });
}

/** Only scalars and vectors: a struct's layout is not in the metadata. */
function typedefLayout(type: string, baseType: string): Map<string, ClType> {
  const base = parseNumericType(
    baseType.replace(/ __attribute__\(\(ext_vector_type\((\d+)\)\)\)/, '$1').replace('*', ''),
  );
  return new Map(base ? [[type.replace('*', '').trim(), base]] : []);
}
