import { type Member, archive } from "./archive";

/** One thing to upload: a file, or a folder as an archive. */
export interface Item {
  name: string;
  body: Blob;
  folder: boolean;
}

/** Takes what was chosen or dropped. The files of a chosen folder know their paths, and a drop gives entries. */
export async function gather(sources: (File | FileSystemEntry)[]): Promise<Item[]> {
  const items: Item[] = [];
  const folders = new Map<string, Member[]>();
  for (const source of sources) {
    if (!(source instanceof File)) {
      const body = source.isDirectory ? archive(await listMembers(source, "", [])) : await open(source);
      items.push({ name: source.name, body, folder: source.isDirectory });
    } else if (source.webkitRelativePath) {
      const [name = "", ...below] = source.webkitRelativePath.split("/");
      const members = folders.get(name) ?? [];
      members.push([below.join("/"), source]);
      folders.set(name, members);
    } else {
      items.push({ name: source.name, body: source, folder: false });
    }
  }
  return [...items, ...[...folders].map(([name, members]) => ({ name, body: archive(members), folder: true }))];
}

function open(file: FileSystemEntry): Promise<File> {
  return new Promise((resolve, reject) => (file as FileSystemFileEntry).file(resolve, reject));
}

async function listMembers(folder: FileSystemEntry, prefix: string, members: Member[]): Promise<Member[]> {
  const reader = (folder as FileSystemDirectoryEntry).createReader();
  // A reader gives a folder's entries in batches, and then an empty one.
  const next = () => new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
  for (let batch = await next(); batch.length > 0; batch = await next()) {
    for (const entry of batch) {
      members.push([prefix + entry.name, entry.isDirectory ? undefined : await open(entry)]);
      if (entry.isDirectory) await listMembers(entry, `${prefix}${entry.name}/`, members);
    }
  }
  return members;
}
