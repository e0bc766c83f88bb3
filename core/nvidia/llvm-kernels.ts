import type { DeclaredArg } from '../types/declared';
import type { Access, KernelInfo } from '../types/signature';

export type DeclaredKernel = Pick<KernelInfo, 'name' | 'requiredGroupSize'> & { args: DeclaredArg[] };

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
    const [types, qualifiers, spaceNumbers, accessNames] = ['type', 'type_qual', 'addr_space', 'access_qual'].map(
      (key) => list(`kernel_arg_${key}`),
    );
    const args = list('kernel_arg_name').map((name, index): DeclaredArg => ({
      name,
      type: types?.[index] ?? '',
      space: spaces[Number(spaceNumbers?.[index])] ?? 'global',
      access: accesses[accessNames?.[index] ?? ''],
      isConst: qualifiers?.[index]?.includes('const') ?? false,
    }));
    const [x, y = 1, z = 1] = list('reqd_work_group_size').map(Number);
    const kernel: DeclaredKernel = { name: quoted ? unescaped(quoted) : plain, args };
    return [x === undefined ? kernel : { ...kernel, requiredGroupSize: [x, y, z] }];
  });
}
