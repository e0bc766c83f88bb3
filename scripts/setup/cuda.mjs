import { copyFileSync, existsSync, mkdirSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { findOnPath, isLinux, say, toolsFolder } from './commands.mjs';
import { withCondaPackages } from './conda.mjs';

const TOOLS = [
  { program: 'ptxas', spec: 'cuda-nvcc-tools=13.0' },
  { program: 'nvdisasm', spec: 'cuda-nvdisasm=13.0' },
];

/** NVIDIA's assembler and disassembler, which need no GPU. */
export function ensureCudaTools() {
  const folder = join(toolsFolder, 'cuda', 'bin');
  const missing = TOOLS.filter(({ program }) => !findOnPath(program) && !existsSync(join(folder, program)));
  if (!isLinux || missing.length === 0) return;

  const what = missing.map(({ program }) => program).join(' and ');
  const specs = missing.map(({ spec }) => spec);
  say(`Getting ${what} from conda-forge`);
  withCondaPackages(what, specs, (prefix) => {
    mkdirSync(folder, { recursive: true });
    for (const { program } of missing) {
      // The rename makes an interrupted copy count as missing.
      copyFileSync(join(prefix, 'bin', program), join(prefix, program));
      renameSync(join(prefix, program), join(folder, program));
    }
  });
}
