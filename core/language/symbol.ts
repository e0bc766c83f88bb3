import type { Position } from '../outcome';
import type { LineRange } from '../source/preprocessed';

export type SymbolKind =
  'kernel' | 'function' | 'macro' | 'type' | 'variable' | 'field' | 'constant' | 'keyword' | 'snippet' | 'file';

export interface SymbolInfo {
  name: string;
  kind: SymbolKind;
  /** As OpenCL C, one for each overload. */
  declarations: string[];
  /** Plain text. */
  description?: string;
  /** Where the user's code defines it. */
  position?: Position;
  /** What completion inserts in place of the name, with `${1:stops}`. */
  snippet?: string;
}

export interface Completions {
  /** The most likely first. */
  symbols: SymbolInfo[];
  /** More names match than were sent. */
  incomplete: boolean;
}

export interface CallHelp {
  /** Each parameter is a start and an end in the label. */
  signatures: { label: string; parameters: [number, number][] }[];
  description?: string;
  activeSignature: number;
  activeParameter: number;
}

export interface OutlineEntry {
  name: string;
  kind: SymbolKind;
  position: Position;
  firstLine: number;
  lastLine: number;
  children: OutlineEntry[];
}

export interface FileOutline {
  entries: OutlineEntry[];
  inactive: LineRange[];
}
