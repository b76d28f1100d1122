// What every view takes a press of the pointer to mean.

/** A press that moves less than this is a click. */
export const DRAG_PIXELS = 4;
