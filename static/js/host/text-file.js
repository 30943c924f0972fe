/** A file's text, whether it was saved as UTF-8, UTF-16 or Windows-1252. */
export async function readTextFile(file) {
  const bytes = new Uint8Array(await file.arrayBuffer());
  const read = (encoding, fatal) => new TextDecoder(encoding, { fatal }).decode(bytes);
  if (bytes[0] === 0xff || bytes[1] === 0) return read("utf-16le");
  if (bytes[0] === 0xfe || bytes[0] === 0) return read("utf-16be");
  try {
    return read("utf-8", true);
  } catch {
    return read("windows-1252");
  }
}
