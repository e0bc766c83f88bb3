import { memo } from 'react';
import { offlineCaveat } from '../../core/nvidia/assembler';
import { useSession } from '../api';
import { Select } from '../ui';
import { chooseCompiler, compilerChoices, driverChoice } from './compiler-choices';
import { useAssembly, useAssemblySettings } from './store';

export const CompilerPicker = memo(function CompilerPicker() {
  // What the choices are made from.
  useSession(({ device }) => device);
  useAssembly(({ tools }) => tools);
  useAssemblySettings();
  const { chosen, options } = compilerChoices();
  return (
    <Select
      label="NVIDIA target"
      className="grow"
      title={chosen === driverChoice ? "Built by this device's own driver" : offlineCaveat}
      value={chosen}
      options={options}
      onChange={chooseCompiler}
    />
  );
});
