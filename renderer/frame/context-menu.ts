import { host } from '../host/bridge';

const sourceCommands = ['edit.goToDefinition', 'edit.goToSymbol', 'edit.quickFix', 'edit.format', 'debug.watch'];

function menuFor(target: Element) {
  if (target.matches('input.field, input[type=text], textarea.input, input.input'))
    return { isEditable: true, commands: [] };
  if (target.closest('.source-editor')) return { isEditable: true, commands: sourceCommands };
  if (target.closest('.assembly-viewer')) return { isEditable: false, commands: ['edit.goToDefinition'] };
  const hasText = target.closest('.monaco-editor') || getSelection()?.isCollapsed === false;
  return hasText ? { isEditable: false, commands: [] } : undefined;
}

export function onContextMenu({ target }: MouseEvent): void {
  const menu = target instanceof Element && menuFor(target);
  if (menu) void host.showContextMenu(menu);
}
