/** A shortcut as this computer's keyboard names it. On a Mac, both Spyder and Lab put Cmd in the place of Ctrl. */
export function keys(shortcut: string): string {
  return navigator.userAgent.includes("Macintosh") ? shortcut.replace("Ctrl", "Cmd").replace("Alt", "Option") : shortcut;
}
