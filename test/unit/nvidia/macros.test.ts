import { expect, test } from 'vitest';
import { traitsOf } from '../../../core/device/traits';
import { predefinedMacros } from '../../../core/source/predefined';
import { recorded } from './recorded';

test("the editor and the guesses take the branches that NVIDIA's driver takes", () => {
  const listed = (name) => new RegExp(`${name} +(.*)`).exec(recorded('clinfo-raw.txt'))[1].split(' ');
  const traits = traitsOf({
    CL_DEVICE_EXTENSIONS: listed('CL_DEVICE_EXTENSIONS'),
    CL_DEVICE_OPENCL_C_VERSION: 'OpenCL C 1.2',
    CL_DEVICE_OPENCL_C_ALL_VERSIONS: ['OpenCL C 1.2.0', 'OpenCL C 3.0.0'],
    CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV: 9,
  });
  const macros = predefinedMacros(traits, []);
  const lines = recorded('macros.txt').match(/^!?(?:cl_|__opencl_c_|__NV|__OPENCL|__CUDA|__clang_m).*/gm);
  expect(lines.length).toBeGreaterThan(40);
  for (const [name, value] of lines.map((line) => line.split(' ')))
    expect(macros[name.replace('!', '')], name).toBe(value);
});
