// What CLPad needs from a Linux system, how to tell that it is there, and each package manager's names for it.
import { existsSync, readdirSync } from 'node:fs';
import { findOnPath, outputOf, succeeds } from './commands.mjs';

/**
 * @typedef {object} Requirement
 * @property {string} name
 * @property {() => unknown} isPresent
 * @property {string[]} apt `a | b` stands for either, since releases rename packages
 * @property {string[]} dnf
 * @property {string[]} pacman
 */

/** @type {string | undefined} */
let knownLibraries;

/** @param {string[]} libraries */
function hasLibraries(...libraries) {
  const known = (knownLibraries ??= outputOf([findOnPath('ldconfig') ?? '/sbin/ldconfig', '-p']));
  return libraries.every((library) => known.includes(`\t${library} `));
}

/** @param {string} folder */
const filesIn = (folder) => (existsSync(folder) ? readdirSync(folder) : []);

const registeredDrivers = () => filesIn('/etc/OpenCL/vendors').filter((file) => file.endsWith('.icd'));

/** A Python that has PyOpenCL. The one on the PATH is often a private copy that cannot see the system's packages. */
export const findPython = () =>
  ['/usr/bin/python3', 'python3', 'python'].find((python) =>
    succeeds([python, '-c', 'import importlib.util as u, sys; sys.exit(not u.find_spec("pyopencl"))'], {
      stdio: 'ignore',
    }),
  );

/** @type {Requirement} */
const pocl = {
  name: 'PoCL',
  isPresent: () => registeredDrivers().some((file) => /pocl/i.test(file)),
  apt: ['pocl-opencl-icd'],
  dnf: ['pocl'],
  pacman: ['pocl'],
};

export const find7Zip = () => ['7zz', '7za'].map(findOnPath).find(Boolean);

/** @type {Requirement} */
export const sevenZip = { name: '7-Zip', isPresent: find7Zip, apt: ['7zip'], dnf: ['p7zip'], pacman: ['7zip'] };

/** @type {Requirement[]} */
const runtime = [
  {
    name: "Electron's libraries",
    isPresent: () => hasLibraries('libgtk-3.so.0', 'libnss3.so', 'libasound.so.2', 'libgbm.so.1', 'libcups.so.2'),
    apt: ['libgtk-3-0t64 | libgtk-3-0', 'libnss3', 'libasound2t64 | libasound2', 'libgbm1', 'libcups2t64 | libcups2'],
    dnf: ['gtk3', 'nss', 'alsa-lib', 'mesa-libgbm', 'cups-libs'],
    pacman: ['gtk3', 'nss', 'alsa-lib', 'mesa', 'libcups'],
  },
  {
    name: 'a font',
    isPresent: () => filesIn('/usr/share/fonts').length > 0,
    apt: ['fonts-dejavu-core'],
    dnf: ['dejavu-sans-fonts', 'dejavu-sans-mono-fonts'],
    pacman: ['ttf-dejavu'],
  },
  {
    name: 'the OpenCL loader',
    isPresent: () => hasLibraries('libOpenCL.so.1'),
    apt: ['ocl-icd-libopencl1'],
    dnf: ['ocl-icd'],
    pacman: ['ocl-icd'],
  },
];

/** @type {Requirement[]} */
export const forTheApp = [
  ...runtime,
  {
    ...pocl,
    name: 'an OpenCL driver',
    isPresent: () => process.env.OCL_ICD_VENDORS || process.env.OCL_ICD_FILENAMES || registeredDrivers().length > 0,
  },
];

/** @type {Requirement[]} */
export const forTests = [
  ...runtime,
  pocl,
  sevenZip,
  {
    name: 'Xvfb',
    isPresent: () => findOnPath('xvfb-run') && findOnPath('xauth'),
    apt: ['xvfb', 'xauth'],
    dnf: ['xorg-x11-server-Xvfb', 'xorg-x11-xauth'],
    pacman: ['xorg-server-xvfb', 'xorg-xauth'],
  },
  { name: 'Oclgrind', isPresent: () => findOnPath('oclgrind'), apt: ['oclgrind'], dnf: ['oclgrind'], pacman: [] },
  {
    name: "Mesa's rusticl",
    isPresent: () => registeredDrivers().includes('rusticl.icd'),
    apt: ['mesa-opencl-icd'],
    dnf: ['mesa-libOpenCL'],
    pacman: ['opencl-mesa'],
  },
  { name: 'clinfo', isPresent: () => findOnPath('clinfo'), apt: ['clinfo'], dnf: ['clinfo'], pacman: ['clinfo'] },
  {
    name: 'clang with libclc',
    isPresent: () =>
      (findOnPath('clang-19') || findOnPath('clang')) &&
      ['lib', 'lib64', 'share'].some((folder) => existsSync(`/usr/${folder}/clc/nvptx64--nvidiacl.bc`)),
    // Only one libclc can be installed, and Debian 12's rusticl needs version 15.
    apt: ['clang-19 | clang', 'libclc-19 | libclc-18 | libclc-15 | libclc-14'],
    dnf: ['clang', 'libclc'],
    pacman: ['clang', 'libclc'],
  },
  {
    name: 'a C compiler with the OpenCL headers',
    isPresent: () => findOnPath('cc') && existsSync('/usr/include/CL/cl.h') && hasLibraries('libOpenCL.so'),
    apt: ['gcc', 'libc6-dev', 'opencl-c-headers', 'ocl-icd-opencl-dev'],
    dnf: ['gcc', 'opencl-headers', 'ocl-icd-devel'],
    pacman: ['gcc', 'opencl-headers'],
  },
  {
    name: 'PyOpenCL',
    isPresent: findPython,
    apt: ['python3-pyopencl', 'python3-numpy'],
    dnf: ['python3-pyopencl', 'python3-numpy'],
    pacman: ['python-pyopencl', 'python-numpy'],
  },
];
