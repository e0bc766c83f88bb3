import koffi, { type LibraryHandle } from 'koffi';

const mebibyte = 2 ** 20;

// Compilers recurse deeply, and koffi runs them on its own stacks. This must precede the first load.
koffi.config({
  sync_stack_size: 16 * mebibyte,
  async_stack_size: 16 * mebibyte,
  async_heap_size: mebibyte,
  resident_async_pools: 2,
});

export type NativeArg = number | bigint | string | ArrayBufferView | null;
export type NativeFunction = ReturnType<LibraryHandle['func']>;

const nativeTypes = { i: 'int', u: 'uint32_t', q: 'uint64_t', z: 'size_t', p: 'void *', s: 'const char *' };

/** Binds functions on first use. A signature is one letter for the result, a colon, and one for each argument. */
export function nativeLibrary<Name extends string>(path: string | null, signatures: Record<Name, string>) {
  const library = koffi.load(path);
  const bound = new Map<Name, NativeFunction>();
  return (name: Name): NativeFunction => {
    let native = bound.get(name);
    if (!native) {
      const types = signatures[name].replace(':', '').split('');
      const [result = 'int', ...args] = types.map((letter) => nativeTypes[letter as keyof typeof nativeTypes]);
      bound.set(name, (native = library.func(name, result, args)));
    }
    return native;
  };
}

const inFlight = new Set<NativeArg[]>();

/** Calls on another thread. The arguments are held meanwhile, since the callee sees only their addresses. */
export function callAside<Result>(native: NativeFunction, args: NativeArg[]): Promise<Result> {
  inFlight.add(args);
  return new Promise((resolve, reject) =>
    native.async(...args, (error: Error | null, result: Result) => {
      inFlight.delete(args);
      if (error) reject(error);
      else resolve(result);
    }),
  );
}

/** A C array of pointers to these blocks. The caller keeps the blocks alive while it is in use. */
export const addressesOf = (blocks: readonly Uint8Array[]) => BigUint64Array.from(blocks, koffi.address);

export const sizeArray = (sizes: readonly number[]) => BigUint64Array.from(sizes, BigInt);
