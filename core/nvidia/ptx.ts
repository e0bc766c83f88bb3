import type { Listing, ListingFunction, ListingLine, Operation, SourceLine } from './listing';
import { ptxOperation } from './ptx-operations';
import { ptxFiles } from './ptx-text';

const functionStart = /^(?:\.(?:visible|weak|extern)\s+)*\.(entry|func)\b\s*(?:\([^)]*\)\s*)?([\w$%]+)/;
const location = /^\.loc\s+(\d+)\s+(\d+)\s+(\d+)(?:.*\binlined_at\s+(\d+)\s+(\d+)\s+(\d+))?/;
const statement = /^(?:\{\s*)?(?:([\w$]+):(?!:)\s*)?(?:@!?[\w$%]+\s+)?([a-z][\w.:]*)?\s*(.*)/;
const variable = /^(?:\.(?:visible|weak|extern)\s+)*\.(?:global|const|shared|local)\b/;
const debugLabel = /^\$L__(?:tmp|func_begin|func_end|info_string)\d+:/;

function withoutComment(text: string): string {
  const start = text.indexOf('//');
  return (start < 0 ? text : text.slice(0, start)).trim();
}

function braceBalance(code: string): number {
  let balance = 0;
  for (let at = 0; at < code.length; at++) balance += code[at] === '{' ? 1 : code[at] === '}' ? -1 : 0;
  return balance;
}

/** Reads `.loc` directives. An inlined line names only its caller, whose own directive came earlier. */
function originReader(files: Map<number, string>) {
  const chains = new Map<string, SourceLine[]>();
  const own = (number?: string, line?: string) => {
    const file = files.get(Number(number));
    // A file without a name is not the user's.
    return file && Number(line) > 0 ? [{ file, line: Number(line) }] : [];
  };
  return ([, file, line, column, callerFile, callerLine, callerColumn]: RegExpExecArray) => {
    const callers = callerFile ? chains.get(`${callerFile} ${callerLine} ${callerColumn}`) : [];
    const chain = [...own(file, line), ...(callers ?? own(callerFile, callerLine))];
    chains.set(`${file} ${line} ${column}`, chain);
    return chain.length > 0 ? chain : undefined;
  };
}

export function parsePtx(ptx: string): Listing {
  const listing: Listing = { language: 'ptx', lines: [], functions: [] };
  const readOrigins = originReader(ptxFiles(ptx));
  const operations = new Map<string, Operation>();
  let current: ListingFunction | undefined;
  let depth = 0;
  let origins: SourceLine[] | undefined;
  let unfinished: ListingLine | undefined;

  function finishStatement(line: ListingLine, owner: ListingFunction) {
    unfinished = undefined;
    if (!line.operation?.opcode.startsWith('call')) return;
    const callee = /^(?:\([^)]*\)\s*,\s*)?([\w$]+)/.exec(line.operands?.trim() ?? '')?.[1];
    if (callee) owner.calls.add(callee);
  }

  function bodyLine(text: string, code: string, owner: ListingFunction): ListingLine {
    if (code.startsWith('.loc') && !code.startsWith('.local')) {
      const match = location.exec(code);
      if (match) origins = readOrigins(match);
      owner.origin ??= origins?.[0];
      return { text, kind: 'noise' };
    }
    if (code === '' || debugLabel.test(code)) return { text, kind: 'noise' };
    if (unfinished) {
      unfinished.operands += ` ${code}`;
      if (code.endsWith(';')) finishStatement(unfinished, owner);
      return { text, kind: 'code', origins };
    }
    const [, label, opcode, operands = ''] = statement.exec(code) ?? [];
    if (opcode === undefined) {
      if (label !== undefined) return { text, kind: 'label', label };
      return { text, kind: depth === 0 || variable.test(code) ? 'code' : 'noise' };
    }
    let operation = operations.get(opcode);
    if (!operation) operations.set(opcode, (operation = ptxOperation(opcode)));
    const line: ListingLine = { text, kind: 'instruction', origins, operation, operands, label };
    if (operands.includes(';')) finishStatement(line, owner);
    else unfinished = line;
    return line;
  }

  for (const text of ptx.replace(/^\uFEFF/, '').split(/\r?\n/)) {
    const code = withoutComment(text);
    const header = current ? null : functionStart.exec(code);
    if (header) {
      const [, keyword, name = ''] = header;
      current = { name, isKernel: keyword === 'entry', lines: [], start: listing.lines.length, calls: new Set() };
      origins = unfinished = undefined;
      depth = 0;
    }
    if (!current) {
      listing.lines.push({ text, kind: variable.test(code) ? 'code' : 'noise' });
      continue;
    }
    const inBody = depth > 0;
    depth += braceBalance(code);
    const line: ListingLine = inBody ? bodyLine(text, code, current) : { text, kind: code ? 'code' : 'noise' };
    listing.lines.push(line);
    current.lines.push(line);
    if (depth > 0) continue;
    if (code.endsWith('}')) {
      listing.functions.push(current);
      current = undefined;
    } else if (code.endsWith(';')) {
      // A prototype.
      for (const part of current.lines) part.kind = 'noise';
      current = undefined;
    }
  }
  return listing;
}
