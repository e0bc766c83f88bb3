import { X } from 'lucide-react';
import { create } from 'zustand';
import type { Failure } from '../../core/outcome';
import { Button, IconButton } from './controls';
import { type Tone, ToneIcon } from './display';

export interface Toast {
  message: string;
  detail?: string;
  tone?: Tone;
  actions?: { title: string; run: () => unknown }[];
  /** A toast replaces the one with the same key. Default: the message. */
  key?: string;
}

const lifetimeMs = 8000;

const useToasts = create<{ toasts: (Toast & { key: string })[] }>(() => ({ toasts: [] }));

export function dismissToast(key: string): void {
  useToasts.setState(({ toasts }) => ({ toasts: toasts.filter((other) => other.key !== key) }));
}

export const dismissToasts = () => useToasts.setState({ toasts: [] });

/** Errors and warnings stay until they are dismissed. */
export function toast(content: Toast): void {
  const shown = { ...content, key: content.key ?? content.message };
  dismissToast(shown.key);
  useToasts.setState(({ toasts }) => ({ toasts: [...toasts, shown] }));
  if (shown.tone === 'danger' || shown.tone === 'warning') return;
  const expire = () => {
    if (!useToasts.getState().toasts.includes(shown)) return;
    // Not while it is being read, or its button is about to be pressed.
    if (document.querySelector('.toast:hover, .toast:focus-within')) setTimeout(expire, lifetimeMs / 4);
    else dismissToast(shown.key);
  };
  setTimeout(expire, lifetimeMs);
}

/** What the user stopped needs no telling. */
export function announceFailure({ status, message }: Failure): void {
  if (status !== 'cancelled') toast({ tone: 'danger', message });
}

export function Toasts() {
  const toasts = useToasts((state) => state.toasts);
  return (
    <aside className="toasts stack" aria-label="Notifications" aria-live="polite">
      {toasts.map(({ key, message, detail, tone = 'neutral', actions }) => (
        <div key={key} className="toast">
          <ToneIcon tone={tone} />
          <div className="stack grow">
            <div>
              <p>{message}</p>
              {detail && <p className="muted">{detail}</p>}
            </div>
            {actions && (
              <div className="action-row">
                {actions.map(({ title, run }) => (
                  <Button
                    key={title}
                    onClick={() => {
                      dismissToast(key);
                      run();
                    }}
                  >
                    {title}
                  </Button>
                ))}
              </div>
            )}
          </div>
          <IconButton icon={X} label="Dismiss" onClick={() => dismissToast(key)} />
        </div>
      ))}
    </aside>
  );
}
