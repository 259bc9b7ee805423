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
  const inflated = new Response(inflater.readable).arrayBuffer();
  const [bytes] = await Promise.all([inflated, writer.write(new Uint8Array(words.buffer, 0, length)), writer.close()]);
  return new Uint8Array(bytes);
}
