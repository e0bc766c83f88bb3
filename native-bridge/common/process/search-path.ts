import { delimiter, isAbsolute } from 'node:path';

/** The folders of a list such as PATH. An empty or relative entry would mean whatever folder holds the user's download. */
const absoluteFolders = (list = '') => list.split(delimiter).filter((folder) => isAbsolute(folder));

export const pathFolders = (environment = process.env) => absoluteFolders(environment.PATH);
