// The bundler turns these files into their text.
declare module '*.cl' {
  const text: string;
  export default text;
}

declare module '*.css';
