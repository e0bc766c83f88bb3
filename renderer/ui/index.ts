// The shared parts of every panel. Chart (./chart) is imported on its own, to keep uPlot out of start-up.
export { classes } from './classes';
export { Button, Checkbox, type Choice, IconButton, Segmented, Select, TextField } from './controls';
export { Badge, Empty, Figure, Notice, PanelBar, Section, Stale, type Tone, ToneIcon } from './display';
export { type Column, Table } from './table';
export { token, useTheme } from './theme';
export { dismissToast, toast } from './toasts';
export { VirtualList } from './virtual-list';
export { useLasting, useStable } from './hooks';
