// Sends a player's taps to the server one at a time, in order, and shows each at once.
//
// A game's script.js draws a *preview* of a tap: how the table will look, as far as that
// takes no rule. After each reply, the taps that still wait are previewed again on the new panel,
// and the next is sent with the value that its button has there. So the server alone judges.
"use strict";
const Taps = (() => {
  const { on } = Site;
  const TIMEOUT_MS = 8000, RETRY_AFTER_MS = [400, 1600, 4000];
  const LONGEST_PRESS_MS = 1000;

  // By game: (button, panel) => what its preview showed. If it returns none of these, the outcome
  // cannot be seen before the reply, and so no tap may wait behind this one.
  const previews = {};
  const SELECTION = "selection"; // The server need not hear of it.
  const CHANGE = "change"; // The server must hear of it, but Undo has no part in it.
  const MOVE = "move"; // Undo can take it back.
  const UNDO = "undo";

  let waiting = []; // Taps not yet sent, the oldest first.
  let sending = false;
  let confirmed = null; // The panel as the server sent it, to go back to if a tap fails.
  let lastView = null; // The table and prompt after the latest move, with nothing newly selected.
  let viewsBeforeMoves = []; // For the preview of Undo.

  const panel = () => document.querySelector("[data-game]");
  const viewParts = () => [...panel()?.querySelectorAll(".table, .prompt") ?? []];
  const buttonsIn = (part) => [...part.querySelectorAll("form[hx-post] button")];
  const keyOf = (button) => (button.name !== "do" && button.id) || `${button.name}=${button.value}`;
  const find = (key) => buttonsIn(document).find((button) => keyOf(button) === key && !button.disabled);

  function press(button) {
    if (!button.form.reportValidity()) return;
    noteConfirmed(button);
    const tap = { key: keyOf(button), viewAfter: button.value === "undo" && viewsBeforeMoves.pop() };
    const viewBefore = lastView;
    Effects.respond(() => preview(tap, button));
    if (tap.shown === MOVE) viewsBeforeMoves.push(viewBefore);
    if (!tap.shown) viewsBeforeMoves = [];
    if (tap.shown) Site.focus(tap.source);
    if (tap.shown === SELECTION) sayPrompt();
    waiting.push(tap);
    sendNext();
  }

  function noteConfirmed(button) {
    const source = button.closest("[hx-target]");
    if (confirmed?.source === source) return;
    const copy = source.cloneNode(true);
    copy.classList.remove("rolled", "moved", "turned", "arriving");
    confirmed = { source, html: copy.outerHTML };
    lastView = viewParts().map((part) => part.innerHTML);
  }

  function preview(tap, button) {
    const game = button.closest("[data-game]");
    const rolls = button.name === "move" && /^(.* )?roll$/.test(button.value);
    tap.source = button.closest("[hx-target]");
    tap.url = button.form.getAttribute("hx-post");
    tap.values = new FormData(button.form);
    if (button.name) tap.values.set(button.name, button.value);

    if (tap.viewAfter) viewParts().forEach((part, index) => (part.innerHTML = tap.viewAfter[index]));
    tap.shown = tap.viewAfter ? UNDO : button.name === "move" && previews[game.dataset.game]?.(button, game);
    if (rolls) tap.shown = false;
    if (tap.shown === SELECTION) return;

    game?.classList.remove("rolled"); // Or a die that the preview drew anew would tumble again.
    lastView = viewParts().map((part) => part.innerHTML);
    button.classList.add("pending");
    tap.source.setAttribute("aria-busy", "true");
    if (tap.shown === MOVE) Object.assign(game.querySelector("#undo"), { disabled: false, value: "undo", textContent: "Undo" });
    if (!tap.shown) lock(tap.source, button);
    if (rolls && !game.matches(".own-dice")) {
      game.classList.add("rolling");
      prompt(game, "Rolling…");
      Effects.sound("roll");
    }
  }

  // Any tap before the reply would be for dice or words that nobody has seen. Only a button that
  // means the same whatever comes, such as Hint, can be pressed again.
  function lock(source, pressed) {
    for (const button of buttonsIn(source)) {
      if (button !== pressed || !("repeats" in button.dataset)) button.setAttribute("aria-disabled", "true");
    }
  }

  async function sendNext() {
    const next = waiting.findIndex((tap) => tap.shown !== SELECTION);
    if (sending || next < 0) return;
    const tap = waiting.splice(0, next + 1).pop();
    sending = true;
    await send(tap);
    sending = false;
    if (tap.source.isConnected) takeBack();
    else goOn();
  }

  // Sending a form twice is safe, as its stamp is good for one move.
  async function send({ url, source, values }) {
    for (const pause of RETRY_AFTER_MS) {
      try {
        return await htmx.ajax("POST", url, { source, values });
      } catch {
        Site.alert("The connection is slow or broken. Still trying…");
        values.set("resent", "yes");
        await new Promise((resume) => setTimeout(resume, pause));
      }
    }
    await htmx.ajax("POST", url, { source, values }).catch(Site.unreachable);
  }
  on("htmx:configRequest", ({ detail }) => detail.verb === "post" && (detail.timeout = TIMEOUT_MS));

  // No panel came, so the previews were of moves that were never made.
  function takeBack() {
    waiting = [];
    viewsBeforeMoves = [];
    Site.holdHeight();
    htmx.swap(confirmed.source, confirmed.html, { swapStyle: "outerHTML" });
    if (panel()) Site.focus(panel());
  }

  function goOn() {
    const game = panel();
    const refused = game?.querySelector(".prompt.notice");
    Effects.play(refused ? "wrong" : game?.dataset.sound);
    // A refused move leaves its reason on the screen. The taps after it counted on that move.
    if (refused || !game?.matches("[data-status=playing]:not(.rolled)")) {
      waiting = [];
      viewsBeforeMoves = [];
    }
    for (const tap of waiting.splice(0)) {
      const button = find(tap.key);
      if (!button) {
        Site.alert("A tap no longer fitted the game, so it was not played.");
        break;
      }
      noteConfirmed(button);
      preview(tap, button);
      waiting.push(tap);
    }
    if (waiting.length) {
      Site.focus(game);
      sayPrompt();
    }
    Effects.resume();
    Confirm.resume();
    sendNext();
  }

  // The click is taken, as a sandbox without allow-forms never raises `submit`.
  on("click", (event) => {
    const button = event.target.closest("form[hx-post] button");
    if (!button || event.defaultPrevented) return;
    event.preventDefault();
    if (!button.matches("[aria-disabled]")) press(button);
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
    // And a very quick reply would hold up the frame that shows the tap. A hidden tab has none.
    const painted = new Promise((done) => {
      requestAnimationFrame(() => setTimeout(done));
      setTimeout(done, 100);
    });
    const swap = xhr.onload;
    xhr.onload = () => painted.then(() => released).then(swap);
  });

  // For previews: makes a button offer a move, or with no value disables it.
  function offer(button, value) {
    Object.assign(button, { type: "submit", name: "move", value: value ?? "", disabled: !value });
  }

  // For previews: makes a button the one that rolls next.
  function offerRoll(button) {
    Object.assign(button, { id: "roll", textContent: "Roll again" });
    offer(button, "roll");
    panel().querySelector("[value=advise]")?.setAttribute("disabled", "");
    Site.pointTo(panel(), button);
  }

  // For previews: says what to do next. `{}` in the words stands for the value.
  function prompt(game, words, value = "") {
    Object.assign(game.querySelector(".prompt"), { className: "prompt", textContent: words.replace("{}", value) });
  }
  const sayPrompt = () => Site.say(panel().querySelector(".prompt").textContent);

  return { previews, SELECTION, CHANGE, MOVE, offer, offerRoll, prompt };
})();
