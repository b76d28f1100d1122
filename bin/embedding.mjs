// How files ride inside the page. The build, the page itself and profscope-open all follow this.

/** The type of the script elements that hold them, which no browser runs. */
export const FILE_TYPE = "application/x-profscope";

/** Files go right after this. It is near the top, where a reader of the HTML looks for a report. */
export const MARKER = "<!--files-->";

/**
 * The page before and after the place for files.
 * @param {string} html
 * @returns {[string, string]}
 */
export function splitPage(html) {
  const place = html.indexOf(MARKER) + MARKER.length;
  return [html.slice(0, place), html.slice(place)];
}
