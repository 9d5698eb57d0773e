// Sends a player's taps to the server one at a time, in order, and shows each at once.
//
// A game's script in games/ draws a *preview* of a tap: how the table will look, as far as that
// takes no rule. After each reply, the taps that still wait are previewed again on the new panel,
// and the next is sent with the value that its button has there. So the server alone judges.
"use strict";
const Taps = (() => {
  const { on } = Site;
  const RETRY_AFTER_MS = [400, 1600];
  const LONGEST_PRESS_MS = 1000;

  // By game: (button, panel) => true if the tap only selects, so that the server need not hear it.
  const previews = {};

  let waiting = []; // Taps not yet sent, the oldest first.
  let sending = false;
  let drawn = null; // The panel as the server sent it, to go back to if a tap fails.
  let tables = []; // The table before each move since the last roll, for the preview of Undo.
  let table = null; // The table as it stands, without what is selected on it.

  const panel = () => document.querySelector("[data-game]");
  const buttons = () => [...document.querySelectorAll("form[hx-post] button")];
  const keyOf = (button) => button.id || `${button.name}=${button.value}`;
  const isLocked = () => document.querySelector("form[hx-post] [aria-disabled]");
  const rolls = (tap) => /^(.* )?roll$/.test(tap.values.get("move") ?? "");
  const canBeUndone = (tap) => tap.values.has("move") && !/^(~|hint$)/.test(tap.values.get("move"));
  // Whether what follows a tap can be seen before its reply. New dice and new scenes cannot.
  const isForeseeable = (tap) =>
    !rolls(tap) && (tap.values.has("move") || tap.values.has("use") || ["undo", "advise"].includes(tap.values.get("do")));

  function press(button) {
    if (isLocked() || !button.form.reportValidity() || !confirmed(button)) return;
    const source = button.closest("[hx-target]");
    if (drawn?.source !== source) remember(source);
    const tap = { key: keyOf(button), undone: button.value === "undo" && tables.pop() };
    const before = table;
    Effects.respond(() => preview(tap, button));
    if (canBeUndone(tap)) tables.push(before);
    if (tap.selects) Site.say(source.querySelector(".prompt").textContent);
    if (source.matches("[data-game]")) Site.focus(source);
    waiting.push(tap);
    sendNext();
  }

  function remember(source) {
    const copy = source.cloneNode(true);
    copy.classList.remove("rolled", "moved", "turned");
    drawn = { source, html: copy.outerHTML };
    table = snapshot();
  }

  function snapshot() {
    return [...panel()?.querySelectorAll(".table, .prompt") ?? []].map((part) => part.innerHTML);
  }

  function preview(tap, button) {
    const game = button.closest("[data-game]");
    tap.source = button.closest("[hx-target]");
    tap.url = button.form.getAttribute("hx-post");
    tap.values = new FormData(button.form);
    if (button.name) tap.values.set(button.name, button.value);

    if (tap.undone) game.querySelectorAll(".table, .prompt").forEach((part, index) => (part.innerHTML = tap.undone[index]));
    else if (game && button.name === "move") tap.selects = previews[game.dataset.game]?.(button, game);
    if (tap.selects) return;

    table = snapshot();
    button.classList.add("pending");
    tap.source.setAttribute("aria-busy", "true");
    if (!isForeseeable(tap)) lock(tap, game);
    else if (canBeUndone(tap)) game.querySelector("#undo").disabled = false;
  }

  // No tap is taken until the reply: it could only be meant for dice that nobody has seen.
  function lock(tap, game) {
    for (const button of tap.source.querySelectorAll("form[hx-post] button")) button.setAttribute("aria-disabled", "true");
    if (!rolls(tap) || game.matches(".own-dice")) return;
    game.classList.add("rolling");
    game.querySelector(".prompt").textContent = "Rolling…";
    Effects.sound("roll");
  }

  async function sendNext() {
    const next = waiting.findIndex((tap) => !tap.selects);
    if (sending || next < 0) return;
    const tap = waiting.splice(0, next + 1).pop();
    sending = true;
    await send(tap);
    sending = false;
    if (tap.source.isConnected) takeBack();
    else catchUp(tap);
  }

  // Sending a form twice is safe, as its stamp is good for one move.
  async function send({ url, source, values }) {
    for (const pause of RETRY_AFTER_MS) {
      try {
        return await htmx.ajax("POST", url, { source, values });
      } catch {
        Site.alert("The connection is slow or broken. Still trying…");
        await new Promise((resume) => setTimeout(resume, pause));
      }
    }
    await htmx.ajax("POST", url, { source, values }).catch(Site.unreachable);
  }

  function takeBack() {
    waiting = [];
    tables = [];
    Site.holdHeight();
    htmx.swap(drawn.source, drawn.html, { swapStyle: "outerHTML" });
    if (panel()) Site.focus(panel());
  }

  function catchUp(answered) {
    const game = panel(), taps = waiting;
    const refused = game?.querySelector(".prompt.notice");
    const isNew = refused || !isForeseeable(answered) || game?.matches(".rolled, :not([data-status=playing])");
    waiting = [];
    if (isNew || answered.values.get("move") === "hint") tables = [];
    Effects.play(refused ? "wrong" : game?.dataset.sound);
    // A refused move leaves its reason on the screen. The taps after it counted on that move.
    for (const tap of isNew ? [] : taps) {
      const button = buttons().find((button) => keyOf(button) === tap.key && !button.disabled);
      if (!button) {
        Site.alert("A tap no longer fitted the game, so it was not played.");
        break;
      }
      const source = button.closest("[hx-target]");
      if (drawn.source !== source) remember(source);
      preview(tap, button);
      waiting.push(tap);
    }
    if (game && waiting.length) Site.focus(game);
    Effects.resume();
    sendNext();
  }

  // A button with `data-confirm` destroys something. Its first tap only says what.
  let disarm = null;
  function confirmed(button) {
    if (!button.dataset.confirm || button.matches(".armed")) {
      disarm?.();
      return true;
    }
    const prompt = button.closest("[data-game]")?.querySelector(".prompt");
    const [label, words] = [button.innerHTML, prompt?.innerHTML];
    const warning = `${button.dataset.confirm} Tap again if you mean it.`;
    button.classList.add("armed");
    button.textContent = prompt ? "Tap again" : warning;
    if (prompt) prompt.textContent = warning;
    Site.say(warning);
    disarm = () => {
      button.classList.remove("armed");
      button.innerHTML = label;
      if (prompt) prompt.innerHTML = words;
      disarm = null;
    };
    return false;
  }
  on("keydown", ({ key }) => key === "Escape" && disarm?.());

  // The click is taken, as a sandbox without allow-forms never raises `submit`.
  on("click", (event) => {
    const button = event.target.closest("form[hx-post] button");
    if (!button?.matches(".armed")) disarm?.();
    if (!button || event.defaultPrevented) return;
    event.preventDefault();
    press(button);
  });

  // A swap between press and release would swallow the tap, or hand it to another button.
  let released = Promise.resolve();
  on("pointerdown", ({ target }) => {
    if (!target.closest("form[hx-post] button")) return;
    released = new Promise((release) => {
      setTimeout(release, LONGEST_PRESS_MS);
      for (const name of ["click", "pointercancel"]) addEventListener(name, () => setTimeout(release), { once: true, capture: true });
    });
  });
  on("htmx:beforeSend", ({ detail: { xhr, requestConfig } }) => {
    if (requestConfig.verb !== "post") return;
    const swap = xhr.onload;
    xhr.onload = () => released.then(swap);
  });

  // For previews: makes a button offer a move, or with no value disables it.
  function offer(button, value) {
    Object.assign(button, { type: "submit", name: "move", value: value ?? "", disabled: !value });
  }

  // For previews: says what to do next, in words that the template gave.
  function prompt(game, words, value = "") {
    Object.assign(game.querySelector(".prompt"), { className: "prompt", textContent: words.replace("{}", value) });
  }

  return { previews, offer, prompt };
})();
