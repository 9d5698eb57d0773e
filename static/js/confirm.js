// A button with `data-confirm` destroys something. Its first tap only says what, and arms it.
"use strict";
const Confirm = (() => {
  let armed = null;

  function arm(button) {
    const prompt = button.closest("[data-game]")?.querySelector(".prompt");
    const warning = `${button.dataset.confirm} Tap again if you mean it.`;
    armed = { button, prompt, label: button.innerHTML, words: prompt?.innerHTML };
    button.classList.add("armed");
    button.textContent = prompt ? "Tap again" : warning;
    if (prompt) prompt.textContent = warning;
    Site.say(warning);
  }

  function disarm() {
    if (!armed) return;
    const { button, prompt, label, words } = armed;
    button.classList.remove("armed");
    button.innerHTML = label;
    if (prompt) prompt.innerHTML = words;
    armed = null;
  }

  // A click that a program makes is no slip of the thumb.
  Site.on("click", (event) => {
    const button = event.target.closest("[data-confirm]:not(.armed, [aria-disabled])");
    disarm();
    if (!button || !event.isTrusted) return;
    event.preventDefault();
    arm(button);
  });
  Site.on("keydown", ({ key }) => key === "Escape" && disarm());

  // The reply to an earlier tap may replace the button between its two taps.
  function resume() {
    const value = armed?.button.value;
    disarm();
    const successor = [...document.querySelectorAll("[data-confirm]")].find((button) => button.value === value);
    if (successor) arm(successor);
  }

  return { resume };
})();
