import { serveParent } from '../supervisor/serve';
import { languageAnswers } from './answers';

serveParent(() => languageAnswers);
