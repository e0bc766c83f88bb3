/** NVIDIA's program binary is PTX text followed by NUL bytes, which editors and ptxas do not want. */
export function cleanPtx(binary: Uint8Array): string {
  const end = binary.indexOf(0);
  return `${new TextDecoder().decode(end < 0 ? binary : binary.subarray(0, end)).trimEnd()}\n`;
}
