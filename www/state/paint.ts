/** Runs `then` once the next frame is on screen; in a hidden tab, which has no frames, soon. */
export function afterPaint(then: () => void): void {
  if (document.hidden) setTimeout(then);
  else requestAnimationFrame(() => setTimeout(then));
}
