// What a page keeps between visits. Where the browser blocks its storage, it lasts until the page is closed.

const inMemory = new Map();

export function kept(key) {
  try {
    return inMemory.get(key) ?? localStorage.getItem(key) ?? "";
  } catch {
    return "";
  }
}

export function keep(key, value) {
  inMemory.set(key, String(value));
  try {
    localStorage.setItem(key, value);
  } catch {
    // It stays in memory.
  }
}
