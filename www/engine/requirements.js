// Runs as a script of its own before the rest, in syntax that a browser too old for the rest can read.

(() => {
  // A module with one function that returns a 128-bit vector.
  const simd = [
    0, 97, 115, 109, 1, 0, 0, 0, 1, 5, 1, 96, 0, 1, 123, 3, 2, 1, 0, 10, 8, 1, 6, 0, 65, 0, 253, 15, 11,
  ];
  /** @type {[string, boolean][]} */
  const needs = [
    ["WebAssembly with SIMD", typeof WebAssembly === "object" && WebAssembly.validate(new Uint8Array(simd))],
    ["Web Workers", typeof Worker === "function"],
    ["DecompressionStream", typeof DecompressionStream === "function"],
    ["the JavaScript of 2023", typeof [].toSorted === "function"],
  ];
  const missing = needs.filter((need) => !need[1]).map((need) => need[0]);
  if (missing.length === 0) return;

  const sentence = document.createElement("p");
  sentence.setAttribute("role", "alert");
  sentence.textContent = `profscope needs ${missing.join(" and ")}, which this browser lacks or has switched off. Please use a current Firefox, Chrome, Edge or Safari.`;
  document.body.textContent = "";
  document.body.appendChild(sentence);
  // The rest of the page is not even parsed.
  window.stop();
})();
