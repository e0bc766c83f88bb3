export type InfoValue = number | boolean | string | number[] | string[];

/** Decoded properties of a device and its platform, keyed by the specification's names. */
export type DeviceInfo = Record<string, InfoValue>;

export type DeviceType = 'GPU' | 'CPU' | 'Accelerator' | 'Emulator' | 'Other';

export interface DeviceSummary {
  index: number;
  name: string;
  platform: string;
  type: DeviceType;
}

export interface Device extends DeviceSummary {
  info: DeviceInfo;
}

export interface DeviceList {
  devices: Device[];
  /** The index of the device used when none is asked for. */
  defaultIndex?: number;
  /** Drivers that failed to list their devices, and advice when there is no device at all. */
  problems: { driver: string; message: string }[];
}

/** What building and planning need to know about a device. */
export interface DeviceTraits {
  maxGroupSize: number;
  maxItemSizes: number[];
  localBytes: number;
  constantBufferBytes: number;
  maxAllocationBytes: number;
  globalBytes: number;
  computeUnits: number;
  extensions: string[];
  /** Values for `-cl-std`, oldest first, such as `CL1.2`. */
  languageVersions: string[];
  /** OpenCL C 3.0 features, such as `__opencl_c_fp64`. */
  languageFeatures?: string[];
  /** Set where a build without `-cl-std` is not OpenCL C 1.x, as the specification has it. */
  defaultLanguageVersion?: string;
  isEmulator?: boolean;
  hasImages: boolean;
  hasOutOfOrderQueues: boolean;
  /** Such as `sm_90`, on a device with NVIDIA's compiler. */
  nvidiaArch?: string;
}
