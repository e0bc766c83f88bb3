import { Select } from '../ui';
import { chooseKernel, type Compilation, useAssemblySettings, useKernel } from './store';

/** The kernel that a listing is narrowed to, or undefined for the whole program. */
export function useKernelFilter(compilation: Compilation): string | undefined {
  const kernel = useKernel(compilation);
  return useAssemblySettings(({ allKernels }) => allKernels) ? undefined : kernel?.name;
}

export function KernelPicker({ compilation }: { compilation: Compilation }) {
  const options = [...compilation.build.kernels.map(({ name }) => name), { value: '', label: 'All kernels' }];
  return (
    <Select
      label="Kernel shown"
      className="grow"
      value={useKernelFilter(compilation) ?? ''}
      options={options}
      onChange={(name) => {
        useAssemblySettings.setState({ allKernels: name === '' });
        if (name) chooseKernel(name);
      }}
    />
  );
}
