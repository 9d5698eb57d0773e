// Keyboard shortcuts. A control names its own in `aria-keyshortcuts`, which panel.css shows on it.
"use strict";
Site.on("keydown", (event) => {
  const { target, key } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || target.matches("input, textarea, select")) return;
  const panel = document.querySelector("[data-game]");
  const controls = (selector) =>
    [...document.querySelectorAll(selector)].filter((control) => !control.disabled && control.checkVisibility());

  // A key that is held down must not play on through one game after another.
  if (event.repeat && panel?.contains(target) && key === "Enter") return event.preventDefault();

  const name = { x: "*", "=": "+" }[key] ?? key;
  const matches = controls("[aria-keyshortcuts]")
    .filter((control) => control.getAttribute("aria-keyshortcuts").toLowerCase() === name.toLowerCase());
  if (matches.length) {
    event.preventDefault();
    // Of two dice that show the same number, the key means the one not yet picked.
    if (!event.repeat) (matches.find((control) => !control.matches("[aria-pressed=true]")) ?? matches[0]).click();
    return;
  }

  const step = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 }[key];
  const buttons = controls("[data-game] button");
  if (step && buttons.includes(target)) {
    event.preventDefault();
    buttons.at((buttons.indexOf(target) + step) % buttons.length).focus();
  } else if (key === "Enter" && target === document.body && !event.repeat) {
    event.preventDefault();
    panel?.querySelector("[data-focus]")?.focus();
  }
});
