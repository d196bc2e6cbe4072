// Each person's own, as several may use one browser. A full or forbidden store is no error.

export const person = document.querySelector("meta[name=person]").content;

function shelf(store) {
  const trying = (use) => {
    try {
      return use(window[store]);
    } catch {
      return null;
    }
  };
  return {
    get: (name) => trying((kept) => JSON.parse(kept.getItem(`${person}:${name}`))),
    set: (name, value) => trying((kept) => kept.setItem(`${person}:${name}`, JSON.stringify(value))),
    remove: (name) => trying((kept) => kept.removeItem(`${person}:${name}`)),
    clear: () => trying((kept) => kept.clear()),
  };
}

export const inTab = shelf("sessionStorage");
export const inBrowser = shelf("localStorage");
