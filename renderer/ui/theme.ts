import { create } from 'zustand';

export type Theme = 'light' | 'dark';

/** The theme in effect. A canvas redraws when it changes. */
export const useTheme = create<Theme>(() => 'light');

export function showTheme(theme: Theme): void {
  document.documentElement.dataset.theme = theme;
  useTheme.setState(theme, true);
}

/** A token's present value, such as `token('--series-1')`, for drawing outside CSS. */
export function token(name: `--${string}`): string {
  const value = getComputedStyle(document.documentElement).getPropertyValue(name).trim();
  // The bundler shortens colours, and Monaco takes only the long form.
  return /^#[\da-f]{3,4}$/.test(value) ? value.replace(/[\da-f]/g, '$&$&') : value;
}
