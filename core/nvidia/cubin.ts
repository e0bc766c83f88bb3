const infoPrefix = '.nv.info.';
const sizedFormat = 0x04;
const annotationsAttribute = 0x55;
const spillAnnotation = 1;

function sectionsOf(cubin: Uint8Array): { name: string; bytes: DataView }[] {
  const file = new DataView(cubin.buffer, cubin.byteOffset, cubin.length);
  const tableOffset = Number(file.getBigUint64(0x28, true));
  const sections = Array.from({ length: file.getUint16(0x3c, true) }, (_, index) => {
    const header = tableOffset + index * file.getUint16(0x3a, true);
    const offset = Number(file.getBigUint64(header + 0x18, true));
    const contents = cubin.subarray(offset, offset + Number(file.getBigUint64(header + 0x20, true)));
    return { nameOffset: file.getUint32(header, true), contents };
  });
  const names = sections[file.getUint16(0x3e, true)]?.contents ?? new Uint8Array();
  return sections.map(({ nameOffset, contents }) => ({
    name: new TextDecoder().decode(names.subarray(nameOffset, names.indexOf(0, nameOffset))),
    bytes: new DataView(contents.buffer, contents.byteOffset, contents.length),
  }));
}

function spillsIn(info: DataView): Set<number> {
  const addresses = new Set<number>();
  for (let at = 0; at + 4 <= info.byteLength;) {
    const size = info.getUint8(at) === sizedFormat ? info.getUint16(at + 2, true) : 0;
    const end = Math.min(at + 4 + size, info.byteLength);
    if (info.getUint8(at + 1) === annotationsAttribute)
      for (let pair = at + 4; pair + 8 <= end; pair += 8)
        if (info.getUint32(pair, true) === spillAnnotation) addresses.add(info.getUint32(pair + 4, true));
    at = end;
  }
  return addresses;
}

/**
 * The addresses of each function's spill stores and loads, as ptxas records them in the cubin (a 64-bit ELF file).
 * In a listing they look just like accesses to a private array.
 */
export function spillAddresses(cubin: Uint8Array): Map<string, Set<number>> {
  const infos = sectionsOf(cubin).filter(({ name }) => name.startsWith(infoPrefix));
  return new Map(infos.map(({ name, bytes }) => [name.slice(infoPrefix.length), spillsIn(bytes)]));
}
