/** What the browser keeps of a page, and what it must forget. */

/** A stored value. Where the browser forbids storage, it simply does not outlive the page. */
export function stored(area, key) {
  return {
    read() {
      try {
        return JSON.parse(window[area].getItem(key));
      } catch {
        return null;
      }
    },
    write(value) {
      try {
        if (value === null) window[area].removeItem(key);
        else window[area].setItem(key, JSON.stringify(value));
      } catch {
        // Storage is forbidden or full, so the value is not kept.
      }
    },
    /** Calls back when another tab has written it. */
    watch(onChange) {
      window.addEventListener("storage", (event) => event.key === key && onChange());
    },
  };
}

/** The values in local storage whose key starts with `prefix`. */
export function allStored(prefix) {
  try {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(prefix));
    return keys.flatMap((key) => stored("localStorage", key).read() ?? []);
  } catch {
    return [];
  }
}

/** Removes this tab's values whose key holds `part`. */
export function forgetTab(part) {
  try {
    for (const key of Object.keys(sessionStorage)) {
      if (key.includes(part)) sessionStorage.removeItem(key);
    }
  } catch {
    // Nothing was stored.
  }
}

/** Hides a page that is left, and reloads it on Back, which would show it to the next person. */
export function discardOnLeaving(beforeReturn = () => {}) {
  window.addEventListener("pagehide", () => {
    document.body.style.display = "none";
  });
  window.addEventListener("pageshow", ({ persisted }) => {
    if (!persisted) return;
    beforeReturn();
    location.reload();
  });
}
