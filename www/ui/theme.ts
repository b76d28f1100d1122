// The styles' variables, for what is drawn on a canvas.

/** Gives a reader of the variables of the theme in force, by their names without the dashes. */
export function themeVariables(): (name: string) => string {
  const style = getComputedStyle(document.documentElement);
  return (name) => style.getPropertyValue(`--${name}`).trim();
}
