import { serveParent } from '../../common/process/serve';
import { languageAnswers } from './answers';

serveParent(() => languageAnswers);
