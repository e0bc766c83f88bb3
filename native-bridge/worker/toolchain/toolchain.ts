import { capabilityOf } from '../../../core/nvidia/architectures';
import { Refusal } from '../../../core/outcome';
import { findTool, type ToolName } from '../../common/process/find-tools';
import { runTool } from '../../common/process/tools';

/** The external tools, each looked for when first needed. A missing one is looked for again each time. */
export class Toolchain {
  private readonly paths = new Map<ToolName, string>();
  private readonly architectures = new Map<ToolName, string[]>();

  constructor(private readonly ownFolders: string[]) {}

  path(tool: ToolName): string {
    const path = this.paths.get(tool) ?? findTool(tool, this.ownFolders);
    this.paths.set(tool, path);
    return path;
  }

  /** What the installed tool can compile for, oldest first. */
  async targets(tool: 'clang' | 'ptxas', signal: AbortSignal): Promise<string[]> {
    const known = this.architectures.get(tool);
    if (known) return known;
    const question = tool === 'clang' ? ['--target=nvptx64', '--print-supported-cpus'] : ['--help'];
    const { stdout, stderr } = await runTool(this.path(tool), question, { signal });
    const names = [...new Set((stdout + stderr).match(tool === 'clang' ? /\bsm_\d+\b/g : /(?<=')sm_\d+[af]?(?=')/g))];
    if (names.length === 0)
      throw new Refusal(
        `${this.path(tool)} cannot compile for NVIDIA GPUs. Set CLPAD_${tool.toUpperCase()} to one that can.`,
        {
          status: 'unavailable',
        },
      );
    names.sort((a, b) => capabilityOf(a) - capabilityOf(b) || a.length - b.length);
    this.architectures.set(tool, names);
    return names;
  }

  /** The newest version of PTX that ptxas reads. An old ptxas does not say. */
  async ptxVersion(signal: AbortSignal): Promise<string | undefined> {
    const { stdout } = await runTool(this.path('ptxas'), ['--list-version'], { signal });
    return stdout.match(/^\d+\.\d+/gm)?.at(-1);
  }
}
