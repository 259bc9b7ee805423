// Reads what cli/web has packed into the page.

const Z85 = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ.-:+=^!/*?&~>()[]{}@%$#";

/** @returns {Story} */
export function readStory() {
  return JSON.parse(document.getElementById("story")?.textContent ?? "");
}

/** @param {Packed} packed */
export async function unpack({ length, digits }) {
  const values = new Uint8Array(128);
  [...Z85].forEach((digit, value) => (values[digit.charCodeAt(0)] = value));
  const words = new DataView(new ArrayBuffer((digits.length / 5) * 4));
  for (let word = 0; word * 5 < digits.length; word++) {
    let value = 0;
    for (let at = word * 5; at < word * 5 + 5; at++) value = (value * 85 + values[digits.charCodeAt(at)]) | 0;
    words.setInt32(word * 4, value);
  }
  const inflater = new DecompressionStream("gzip");
  const writer = inflater.writable.getWriter();
  // A gzip file ends with the size of what it holds.
  const bytes = new Uint8Array(words.getUint32(length - 4, true));
  await Promise.all([fill(bytes, inflater.readable), writer.write(new Uint8Array(words.buffer, 0, length)), writer.close()]);
  return bytes;
}

/**
 * A `Response` could do this, but it takes its time: a tenth of the page's start.
 * @param {Uint8Array} bytes
 * @param {ReadableStream<Uint8Array>} stream
 */
async function fill(bytes, stream) {
  const reader = stream.getReader();
  for (let at = 0; ; ) {
    const { value } = await reader.read();
    if (!value) return;
    bytes.set(value, at);
    at += value.length;
  }
}
