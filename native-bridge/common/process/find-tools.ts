import { readdirSync } from 'node:fs';
import { dirname, isAbsolute, join } from 'node:path';
import { Refusal } from '../../../core/outcome';
import { isFile } from '../files/read';
import { pathFolders } from './search-path';

export type ToolName = 'clang' | 'libclc' | 'ptxas' | 'nvdisasm' | 'ncu';

const suffix = process.platform === 'win32' ? '.exe' : '';
const libclcName = 'nvptx64--nvidiacl.bc';

const installCommands: Record<ToolName, string> = {
  clang: 'sudo apt install clang-19 libclc-19',
  libclc: 'sudo apt install clang-19 libclc-19',
  ptxas: 'conda install -c conda-forge cuda-nvcc-tools',
  nvdisasm: 'conda install -c conda-forge cuda-nvdisasm',
  ncu: 'conda install -c conda-forge nsight-compute',
};

const variableFor = (tool: ToolName) => `CLPAD_${tool.toUpperCase()}`;

/** The entries of a folder that match, the highest version first. */
function newestIn(folder: string, pattern: RegExp): string[] {
  const version = (name: string) => {
    const [, major = 0, minor = 0] = /(\d+)(?:\.(\d+))?/.exec(name) ?? [];
    return Number(major) * 100 + Number(minor);
  };
  try {
    const names = readdirSync(folder).filter((name) => pattern.test(name));
    return names.sort((a, b) => version(b) - version(a)).map((name) => join(folder, name));
  } catch {
    return [];
  }
}

export const executableName = (tool: string) => tool + suffix;

export const findOnPath = (tool: string) =>
  pathFolders()
    .map((folder) => join(folder, executableName(tool)))
    .find(isFile);

function cudaFolders(): string[] {
  const { CUDA_PATH, CUDA_HOME, CONDA_PREFIX, ProgramFiles } = process.env;
  const roots = [
    ...[CUDA_PATH, CUDA_HOME, CONDA_PREFIX].filter((root) => root !== undefined),
    '/usr/local/cuda',
    ...newestIn('/usr/local', /^cuda-\d/),
    '/opt/cuda',
    ...(ProgramFiles ? newestIn(join(ProgramFiles, 'NVIDIA GPU Computing Toolkit', 'CUDA'), /^v\d/) : []),
  ];
  return roots.filter((root) => isAbsolute(root)).map((root) => join(root, 'bin'));
}

const clangs = () => pathFolders().flatMap((folder) => newestIn(folder, /^clang(-\d+)?(\.exe)?$/));

/** Nsight Compute can also be installed by itself. On Windows only a batch file is put on the PATH. */
function nsightFolders(): string[] {
  const { ProgramFiles } = process.env;
  if (!ProgramFiles) return [...newestIn('/opt/nvidia/nsight-compute', /^\d/), '/usr/local/NVIDIA-Nsight-Compute'];
  const versions = newestIn(join(ProgramFiles, 'NVIDIA Corporation'), /^Nsight Compute \d/);
  return versions.map((folder) => join(folder, 'target', 'windows-desktop-win7-x64'));
}

function candidates(tool: ToolName, ownFolders: string[]): string[] {
  if (tool === 'clang') return clangs();
  if (tool !== 'libclc')
    return [...pathFolders(), ...ownFolders, ...cudaFolders(), ...(tool === 'ncu' ? nsightFolders() : [])].map(
      (folder) => join(folder, executableName(tool)),
    );
  const prefixes = [...clangs().map((clang) => dirname(dirname(clang))), '/usr', '/usr/local'];
  return prefixes.flatMap((prefix) => ['lib', 'lib64', 'share'].map((part) => join(prefix, part, 'clc', libclcName)));
}

/** A tool's path. `ownFolders` are where CLPad keeps tools that it fetched. Refuses with how to install it. */
export function findTool(tool: ToolName, ownFolders: string[]): string {
  const chosen = process.env[variableFor(tool)];
  const path = (chosen ? [chosen] : candidates(tool, ownFolders)).find(isFile);
  if (path !== undefined) return path;
  const cause = chosen ? `${variableFor(tool)} names ${chosen}, which is not a file` : `${tool} was not found`;
  throw new Refusal(
    `${cause}. Install it with \`${installCommands[tool]}\`, or set ${variableFor(tool)} to its path.`,
    {
      status: 'unavailable',
      missingTool: { name: tool, command: installCommands[tool] },
    },
  );
}
