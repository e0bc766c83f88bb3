// The bundler lists every renderer/NAME/feature.ts(x).
declare module 'clpad:features' {
  const features: import('./frame/registry').Feature[];
  export default features;
}
