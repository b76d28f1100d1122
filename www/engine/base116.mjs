// Bytes as text, 7 characters for 6 bytes where base64 takes 8. The build encodes, and the page decodes.

/** HTML changes zeros and line ends and reads `<`. A terminal acts on the others. */
const UNSAFE = "\0\n\r<\x07\b\f\x0e\x0f\x1a\x1b\x7f";

/** The other 116 characters of ASCII are the digits. */
const DIGITS = Array.from({ length: 128 }, (_, code) => code).filter(
  (code) => !UNSAFE.includes(String.fromCharCode(code)),
);
const VALUES = Uint8Array.from({ length: 128 }, (_, code) => DIGITS.indexOf(code));

/** A group of up to this many digits is one number, of one byte fewer, with its least digit first. */
export const GROUP = 7;

/** @param {Uint8Array} bytes */
export function toBase116(bytes) {
  const codes = [];
  for (let start = 0; start < bytes.length; start += GROUP - 1) {
    const group = bytes.subarray(start, start + GROUP - 1);
    let number = group.reduceRight((high, byte) => high * 256 + byte, 0);
    for (let place = 0; place <= group.length; place++) {
      codes.push(DIGITS[number % DIGITS.length] ?? 0);
      number = Math.floor(number / DIGITS.length);
    }
  }
  return new TextDecoder().decode(Uint8Array.from(codes));
}

/** @param {string} text */
export function fromBase116(text) {
  const bytes = new Uint8Array(text.length - Math.ceil(text.length / GROUP));
  let written = 0;
  for (let start = 0; start < text.length; start += GROUP) {
    const end = Math.min(start + GROUP, text.length);
    let number = 0;
    for (let place = end - 1; place >= start; place--) {
      number = number * DIGITS.length + (VALUES[text.charCodeAt(place)] ?? 0);
    }
    for (let place = start + 1; place < end; place++) {
      // The array keeps the lowest byte.
      bytes[written++] = number;
      number = Math.floor(number / 256);
    }
  }
  return bytes;
}
