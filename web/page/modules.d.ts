// The bundler gives these files as strings.
declare module "*.pgn" {
  const text: string;
  export default text;
}
