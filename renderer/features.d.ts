// The bundler lists every renderer/NAME/feature.ts(x).
declare module 'clpad:features' {
  const features: import('./frame/registry').Feature[];
  export default features;
}

// The bundler copies these files, and gives their address.
declare module '*.svg' {
  const url: string;
  export default url;
}
