// The bundler turns these files into their text.
declare module '*.txt' {
  const text: string;
  export default text;
}
