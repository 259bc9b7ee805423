// Bytes as text, for storage.

/** @param {string} text */
export function fromBase64(text) {
  const binary = atob(text);
  const bytes = new Uint8Array(binary.length);
  for (let at = 0; at < binary.length; at++) bytes[at] = binary.charCodeAt(at);
  return bytes;
}

/** @param {Uint8Array} bytes */
export function toBase64(bytes) {
  const argumentsAtOnce = 8192;
  let binary = "";
  for (let at = 0; at < bytes.length; at += argumentsAtOnce) {
    binary += String.fromCharCode(...bytes.subarray(at, at + argumentsAtOnce));
  }
  return btoa(binary);
}
