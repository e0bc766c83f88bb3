import { copyFile, mkdir, rename } from 'node:fs/promises';
import { join } from 'node:path';
import { Refusal } from '../../../core/outcome';
import { fileRefusal } from '../../common/files/errors';
import { executableName, findOnPath } from '../../common/process/find-tools';
import { inScratchFolder, runTool } from '../../common/process/tools';

const packages = { ptxas: 'cuda-nvcc-tools=13', nvdisasm: 'cuda-nvdisasm=13' };

const unavailable = (message: string) => new Refusal(message, { status: 'unavailable' });

/** Puts NVIDIA's two stand-alone programs in `destination`. */
export async function fetchCudaTools(destination: string, signal: AbortSignal): Promise<object> {
  const client = ['micromamba', 'mamba', 'conda'].map(findOnPath).find(Boolean);
  if (!client)
    throw unavailable(
      'Fetching the tools takes micromamba, mamba or conda. Put one on the PATH, or install the CUDA toolkit.',
    );
  return inScratchFolder(async (folder) => {
    const prefix = join(folder, 'cuda');
    const args = [
      'create',
      '--yes',
      '--quiet',
      '--no-deps',
      '--override-channels',
      '--channel',
      'conda-forge',
      '--prefix',
      prefix,
    ];
    const { succeeded, stderr } = await runTool(client, [...args, ...Object.values(packages)], { folder, signal });
    if (!succeeded)
      throw unavailable(
        `${client} could not fetch the tools. Check the network. It said: ${stderr.trim().slice(-400)}`,
      );
    try {
      await mkdir(destination, { recursive: true });
      for (const name of Object.keys(packages).map(executableName)) {
        // The rename makes an interrupted copy count as missing.
        const partial = join(destination, `${name}.part`);
        await copyFile(join(prefix, process.platform === 'win32' ? 'Library/bin' : 'bin', name), partial);
        await rename(partial, join(destination, name));
      }
    } catch (error) {
      throw fileRefusal('write', destination, error);
    }
    return {};
  });
}
