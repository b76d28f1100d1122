declare module "*?gzip" {
  /** The file, compressed and in base64: pass it to `unpack`. */
  const packed: string;
  export default packed;
}
