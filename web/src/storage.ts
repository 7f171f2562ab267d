// Web Storage that never throws. It may be full, or forbidden in an embedded frame, and then nothing is kept.
type Area = "sessionStorage" | "localStorage";

export function loadText(area: Area, key: string): string | null {
  try {
    return window[area].getItem(`kibitz.${key}`);
  } catch {
    return null;
  }
}

/** `null` removes the item. */
export function saveText(area: Area, key: string, text: string | null): void {
  try {
    // Removed first, so that a text that does not fit leaves no older one behind.
    window[area].removeItem(`kibitz.${key}`);
    if (text !== null) window[area].setItem(`kibitz.${key}`, text);
  } catch {
    // What is on the screen is still right.
  }
}

export function loadJson<T>(area: Area, key: string): T | null {
  return JSON.parse(loadText(area, key) ?? "null") as T | null;
}

export function saveJson(area: Area, key: string, value: object | null): void {
  saveText(area, key, value && JSON.stringify(value));
}
