import '@fontsource-variable/inter/index.css';
import '@fontsource-variable/jetbrains-mono/index.css';
import 'dockview-react/dist/styles/dockview.css';
import './ui/tokens.css';
import './ui/base.css';
import './ui/controls.css';
import './ui/display.css';
import './frame/frame.css';
import features from 'clpad:features';
import { createRoot } from 'react-dom/client';
import { registerFeatures } from './frame/registry';
import { Window } from './frame/window';

registerFeatures(features);
const root = document.getElementById('root');
if (root) createRoot(root).render(<Window />);
