// What the wheel does to everything that zooms and pans.

/** How much one turn of the wheel, or a pinch on a touchpad, enlarges. */
export function wheelFactor(event: WheelEvent): number {
  return Math.exp(-Math.max(-40, Math.min(40, event.deltaY)) / 100);
}

/** The pixels by which `event` pans to the right, which are 0 if it scrolls up or down. */
export function wheelPan(event: WheelEvent): number {
  const isSideways = event.shiftKey || Math.abs(event.deltaX) > Math.abs(event.deltaY);
  return isSideways ? event.deltaX || event.deltaY : 0;
}
