import '@fontsource-variable/inter/index.css';
import '@fontsource-variable/jetbrains-mono/index.css';
import 'dockview-react/dist/styles/dockview.css';
import './ui/tokens.css';
import './ui/base.css';
import './ui/controls.css';
import './ui/display.css';
import './frame/frame.css';
import features from 'clpad:features';
import { flushSync } from 'react-dom';
import { createRoot } from 'react-dom/client';
import { registerFeatures } from './frame/registry';
import { Window } from './frame/window';

registerFeatures(features);
const root = document.getElementById('root');
// At once, so that React and the dock are in the code cache too.
if (root) flushSync(() => createRoot(root).render(<Window />));
