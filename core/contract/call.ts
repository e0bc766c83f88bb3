import * as z from 'zod/mini';

/** A cross-process call, declared once. Both sides' types derive from it, and the receiver checks the input. */
export interface Call<Input extends z.ZodMiniType = z.ZodMiniType, Result = unknown> {
  input: Input;
  /** Never set: it only carries the type. */
  result?: Result;
}

export const takes = <Input extends z.ZodMiniType>(input: Input) => ({
  gives: <Result = void>(): Call<Input, Result> => ({ input }),
});

export const takesNothing = takes(z.void());

export type Api<Calls extends Record<string, Call>> = {
  [Name in keyof Calls]: Calls[Name] extends Call<infer Input, infer Result>
    ? (input: z.infer<Input>) => Promise<Result>
    : never;
};

/** The declared calls of an implementation, each checking its input first. */
export function validated<Calls extends Record<string, Call>>(calls: Calls, implementation: Api<Calls>): Api<Calls> {
  const entries = Object.entries(calls).map(([name, { input }]) => [
    name,
    async (received: unknown) => implementation[name]?.(z.parse(input, received) as never),
  ]);
  return Object.fromEntries(entries) as Api<Calls>;
}
