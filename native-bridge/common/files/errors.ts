import { Refusal } from '../../../core/outcome';

const reasons: Record<string, string> = {
  ENOENT: 'there is no such file or folder. Check the path',
  ENOTDIR: 'part of the path is a file, not a folder. Check the path',
  EEXIST: 'part of the path is a file, not a folder. Check the path',
  EISDIR: 'it is a folder. Name a file',
  EACCES: 'permission is denied. Change the permissions, or use another place',
  EPERM: 'permission is denied. Change the permissions, or use another place',
  EROFS: 'the file system is read-only. Use another place',
  ENOSPC: 'the disk is full. Free some space, or use another place',
  EDQUOT: 'the disk quota is used up. Free some space, or use another place',
};

/** Turns an operating system's error into a message for the user. Other errors pass through. */
export function fileRefusal(action: 'read' | 'write', path: string, error: unknown): unknown {
  const { code, syscall, message } = error as NodeJS.ErrnoException;
  if (code === undefined || syscall === undefined) return error;
  return new Refusal(`Cannot ${action} ${path}: ${reasons[code] ?? message}.`);
}
