// The files that a person chooses or drops, and which of them to open.

import type { NamedFile } from "../module/index.js";

/** Among several files, one of an earlier kind is opened first. */
const KINDS = [
  /\.brsar$/i,
  /\.(fsb|bank)$/i,
  /\.(brstm|brwar|b?rwav|brseq)$/i,
  /\.(wav|aiff?|aifc|flac|ogg|mp[23])$/i,
];

export function chosenFiles(input: HTMLInputElement): NamedFile[] {
  const files = [...(input.files ?? [])].map((blob) => ({
    path: blob.webkitRelativePath || blob.name,
    blob,
  }));
  // Otherwise choosing the same file again, after a rebuild, would raise no event.
  input.value = "";
  return files;
}

/** Folders are searched. Call it during the event, after which `data` is empty. */
export async function droppedFiles(data: DataTransfer): Promise<NamedFile[]> {
  const each = [...data.items].map((item) => {
    const [entry, blob] = [item.webkitGetAsEntry(), item.getAsFile()];
    if (entry?.isDirectory) return filesUnder(entry);
    return blob ? [{ path: blob.name, blob }] : [];
  });
  return (await Promise.all(each)).flat();
}

async function filesUnder(entry: FileSystemEntry): Promise<NamedFile[]> {
  if (entry.isFile) {
    const blob = await new Promise<File>((resolve, reject) =>
      (entry as FileSystemFileEntry).file(resolve, reject),
    );
    return [{ path: entry.fullPath.slice(1), blob }];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const files: NamedFile[] = [];
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((resolve, reject) =>
      reader.readEntries(resolve, reject),
    );
    if (batch.length === 0) return files;
    for (const some of await Promise.all(batch.map(filesUnder)))
      for (const file of some) files.push(file);
  }
}

/**
 * The files that may be opened, the likeliest first. A name decides only the order: the engine
 * detects the format. A `.mus` file goes with a bank, unless it is all that there is.
 */
export function candidates(files: NamedFile[]): NamedFile[] {
  const rank = ({ path }: NamedFile) =>
    (KINDS.findIndex((kind) => kind.test(path)) + KINDS.length + 1) % (KINDS.length + 1);
  const banks = files.filter(({ path }) => !/\.mus$/i.test(path));
  return (banks.length > 0 ? banks : files).toSorted(
    (a, b) => rank(a) - rank(b) || (a.path < b.path ? -1 : 1),
  );
}

export function baseName(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}
