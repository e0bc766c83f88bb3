// In the order of OpenCL's constants.
export const addressingModes = ['none', 'clamp_to_edge', 'clamp', 'repeat', 'mirrored_repeat'] as const;
export const filterModes = ['nearest', 'linear'] as const;

export interface SamplerSettings {
  normalized: boolean;
  addressing: (typeof addressingModes)[number];
  filter: (typeof filterModes)[number];
}
