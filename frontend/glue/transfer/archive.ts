// A folder as the tar archive that app/backend/src/features/containers/files/scripts/unpack.sh reads. A Blob only refers to the files in
// it, so the browser streams them from disk. Tar libraries give a stream, which XMLHttpRequest cannot send.

const BLOCK = 512;
const NAME_BYTES = 100;

/** A path below the folder, with a file or, for a folder, without. */
export type Member = [path: string, file?: File];

export function archive(members: Member[]): Blob {
  const content = members.flatMap(([path, file]) => entry(`content/${path}`, file));
  return new Blob([...entry("content"), ...content, ...entry("end", new File([], "")), new Uint8Array(2 * BLOCK)]);
}

function entry(path: string, file?: File): BlobPart[] {
  const name = new TextEncoder().encode(path);
  // GNU's form of a long name, which busybox reads too.
  const long = name.length < NAME_BYTES ? [] : record(name, "L", new Blob([name, "\0"]), 0);
  return [...long, ...record(name, file ? "0" : "5", file ?? new Blob(), file?.lastModified ?? Date.now())];
}

function record(name: Uint8Array, type: string, body: Blob, modified: number): BlobPart[] {
  const header = new Uint8Array(BLOCK);
  const put = (at: number, text: string) => header.set(new TextEncoder().encode(text), at);
  const octal = (at: number, digits: number, value: number) => put(at, value.toString(8).padStart(digits, "0"));
  header.set(name.subarray(0, NAME_BYTES - 1));
  octal(100, 7, type === "5" ? 0o755 : 0o644);
  octal(108, 7, 0);
  octal(116, 7, 0);
  if (body.size < 8 ** 11) {
    octal(124, 11, body.size);
  } else {
    // From 8 GiB a size is binary, and its first bit says so.
    header[124] = 0x80;
    new DataView(header.buffer).setBigUint64(128, BigInt(body.size));
  }
  octal(136, 11, Math.min(Math.max(Math.floor(modified / 1000), 0), 8 ** 11 - 1));
  put(148, `        ${type}`);
  put(257, "ustar  ");
  const checksum = header.reduce((sum, byte) => sum + byte, 0);
  put(148, `${checksum.toString(8).padStart(6, "0")}\0`);
  return [header, body, new Uint8Array((BLOCK - (body.size % BLOCK)) % BLOCK)];
}
