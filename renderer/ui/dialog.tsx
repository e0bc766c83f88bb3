import type { ReactElement, ReactNode } from 'react';
import { create } from 'zustand';
import { classes } from './classes';

/** The dialog on show. Neither lazy nor deferred: what is typed before it has the focus would go into the kernel. */
export const useDialog = create<{ dialog?: ReactElement }>(() => ({}));

export const showDialog = (dialog: ReactElement) => useDialog.setState({ dialog });

/** Gives the focus back at once to where it was. */
export function closeDialog(): void {
  document.querySelector<HTMLDialogElement>('dialog.dialog')?.close();
  useDialog.setState({ dialog: undefined });
}

function open(dialog: HTMLDialogElement | null): void {
  dialog?.showModal();
  dialog?.querySelector('input')?.select();
}

/** Modal. Escape, or a click outside, closes it. */
export function Dialog({ label, className, children }: { label: string; className?: string; children: ReactNode }) {
  return (
    <dialog
      className={classes('dialog', className)}
      aria-label={label}
      closedby="any"
      ref={open}
      onCancel={closeDialog}
    >
      {children}
    </dialog>
  );
}
