/** Set well above real use, so that a damaged or hostile file is refused quickly. docs/pad.md lists them. */
export const limits = {
  sourceBytes: 64 * 2 ** 20,
  /** In one source with its headers, counting those that its macros make. */
  sourceTokens: 4_000_000,
  padBytes: 16 * 2 ** 20,
  binaryBytes: 512 * 2 ** 20,
  padDepth: 64,
  includedFiles: 4096,
  commands: 200_000,
  tuneNames: 64,
  tuneValues: 10_000,
  tunePoints: 1e15,
  tuneTrials: 100_000,
  outputBytes: 2 ** 20,
};
