import type { Decoder } from './decoders';

export type Unit = 'bytes' | 'KiB' | 'bits' | 'MHz' | 'ns' | 'pixels';

export interface PropertyOptions {
  unit?: Unit;
  /** The OpenCL version that brought the query. With `extension` too, either one is enough. */
  since?: number;
  /** The OpenCL version that renamed it. */
  until?: number;
  /** Vendors reuse each other's codes, so a query is made only where its extension is listed. */
  extension?: string;
}

export interface Property extends PropertyOptions {
  /** The specification's name, such as `CL_DEVICE_NAME`. */
  name: string;
  code: number;
  decode: Decoder;
  label: string;
  group: string;
}

type Row = [name: string, code: number, decode: Decoder, label: string, options?: PropertyOptions];

/** `shared` holds the options that every row of the group has, unless the row says otherwise. */
export const group = (title: string, rows: Row[], shared: PropertyOptions = {}): Property[] =>
  rows.map(([name, code, decode, label, options]) => ({
    name,
    code,
    decode,
    label,
    group: title,
    ...shared,
    ...options,
  }));
