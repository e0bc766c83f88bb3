import type { TreeCursor } from 'web-tree-sitter';
import { lazy } from '../../../core/lazy';
import type { CNode, ParseC } from '../../../core/source/skeleton';
import { readWasm } from './wasm';

/** Deeper nodes are dropped, so that everything that walks the tree may recurse. */
const maxDepth = 600;

function copyNode(cursor: TreeCursor, field: string | undefined, depth: number): CNode {
  const node: CNode = { type: cursor.nodeType, field, start: cursor.startIndex, end: cursor.endIndex, children: [] };
  if (depth < maxDepth && cursor.gotoFirstChild()) {
    do {
      const childField = cursor.currentFieldName ?? undefined;
      if (childField === 'operator' || cursor.nodeIsNamed) node.children.push(copyNode(cursor, childField, depth + 1));
    } while (cursor.gotoNextSibling());
    cursor.gotoParent();
  }
  return node;
}

/** Trees are copied out of WebAssembly's memory at once, so the model holds nothing that must be freed. */
export const loadParser = lazy(async (): Promise<ParseC> => {
  // The package's ES module needs `import.meta`, which the CommonJS bundles lack.
  const { Language, Parser } = require('web-tree-sitter') as typeof import('web-tree-sitter');
  await Parser.init({
    wasmBinary: readWasm('web-tree-sitter/web-tree-sitter.wasm'),
    locateFile: (name: string) => name,
  });
  const parser = new Parser().setLanguage(await Language.load(readWasm('tree-sitter-c/tree-sitter-c.wasm')));
  return (text) => {
    const tree = parser.parse(text);
    if (!tree) throw new Error('tree-sitter gave no tree.');
    const cursor = tree.walk();
    const root = copyNode(cursor, undefined, 0);
    cursor.delete();
    tree.delete();
    return root;
  };
});
