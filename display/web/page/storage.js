// What a page keeps. Where the browser blocks its storage, it lasts until the page is closed.

function store(name) {
  const inMemory = new Map();
  const attempt = (use) => {
    try {
      return use(window[name]);
    } catch {
      return null;
    }
  };
  return {
    get: (key) => inMemory.get(key) ?? attempt((storage) => storage.getItem(key)),
    set(key, text) {
      inMemory.set(key, text);
      attempt((storage) => storage.setItem(key, text));
    },
  };
}

const [ofVisits, ofTab] = [store("localStorage"), store("sessionStorage")];
const MOST_DRAFTS = 100;

// These last from one visit to the next.
export const kept = (key) => ofVisits.get(key) ?? "";
export const keep = (key, value) => ofVisits.set(key, String(value));

// Drafts are half-done work. They outlast a reload, and belong to one tab.
const drafts = () => JSON.parse(ofTab.get("drafts") ?? "[]");
const keepDrafts = (entries) => ofTab.set("drafts", JSON.stringify(entries.slice(-MOST_DRAFTS)));

export const draftOf = (key) => new Map(drafts()).get(key);
export const keepDraft = (key, value) => keepDrafts([...drafts().filter(([each]) => each !== key), [key, value]]);
export const dropDrafts = (prefix) => keepDrafts(drafts().filter(([each]) => !each.startsWith(prefix)));
