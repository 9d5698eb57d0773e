// What htmx leaves to us: focus, announcements, double clicks and failed requests.
// Every page works without this file.
"use strict";
(() => {
  const on = (name, listener, capture) => document.addEventListener(name, listener, capture);
  const show = (id, text) => (document.getElementById(id).textContent = text);
  const isOurRefusal = (xhr) =>
    [400, 403, 409, 422].includes(xhr.status) && /html/.test(xhr.getResponseHeader("Content-Type"));

  // A quick server has swapped the panel before a double click's second half lands on it.
  let lastClick = 0;
  on("click", (event) => {
    if (!event.target.closest("form[method=post] button")) return;
    if (event.detail > 1 && event.timeStamp - lastClick < 400) {
      event.preventDefault();
      event.stopPropagation();
    } else {
      lastClick = event.timeStamp;
    }
  }, true);

  // Only the player's own posts take the focus: a poll or a late meter must never do so.
  let posted = false;
  on("htmx:beforeSwap", ({ detail }) => {
    if (isOurRefusal(detail.xhr)) Object.assign(detail, { shouldSwap: true, isError: false });
    const { verb, triggeringEvent } = detail.requestConfig;
    posted = verb === "post" && triggeringEvent?.type === "submit";
    if (!detail.isError) show("alert", "");
  });
  on("htmx:afterSwap", ({ target }) => {
    // Out-of-band swaps are reported too, ahead of the main one.
    if (!posted || !target.querySelector("[data-say], [data-focus]")) return;
    posted = false;
    const said = [...target.querySelectorAll("[data-say]")].map((part) => part.textContent);
    if (said.length) show("live", said.join(" ").replace(/\s+/g, " ").trim());
    const next = target.querySelector("[data-focus]")
      ?? target.querySelector(".console :is(button:enabled, a), footer a");
    next?.focus({ preventScroll: true });
    if (next?.value && next.type === "text") next.setSelectionRange(next.value.length, next.value.length);
  });

  const unreachable = () =>
    show("alert", "The server cannot be reached. Your game is safe: check the connection and try again.");
  on("htmx:sendError", unreachable);
  on("htmx:timeout", unreachable);
  on("htmx:responseError", ({ detail: { xhr } }) =>
    /text\/plain/.test(xhr.getResponseHeader("Content-Type")) ? show("alert", xhr.responseText) : unreachable());

  on("click", async ({ target }) => {
    if (target.id === "alert") show("alert", "");
    const field = document.getElementById(target.dataset.copy);
    if (!field) return;
    field.select();
    try {
      await navigator.clipboard.writeText(field.value);
      target.textContent = "Copied";
    } catch {
      // Plain HTTP has no clipboard API. The text stays selected for copying by hand.
      target.textContent = document.execCommand("copy") ? "Copied" : "Selected";
    }
    show("live", target.textContent);
  });

  // Picking from a catalogue replaces whatever was typed beside it.
  on("input", ({ target }) => {
    if (target.dataset.clears && target.value) document.getElementById(target.dataset.clears).value = "";
  }, true);

  // The server reads nothing of a post that is too large, so it could not give an embed its run back.
  on("change", ({ target }) => {
    const most = target.dataset.most;
    if (most) target.setCustomValidity(target.files[0]?.size > most ? `This file is too large: the limit is ${most / 1000} KB.` : "");
  });

  if (!navigator.cookieEnabled && document.querySelector("body:not(.embedded) [name=stamp]")) {
    show("alert", "Your browser blocks this site's cookie, so it cannot keep your game. Allow cookies here.");
  }

  // Back may bring a page out of memory, with a game that has since moved on.
  addEventListener("pageshow", (event) => {
    if (event.persisted && !document.body.matches(".embedded") && document.querySelector("[data-game]")) location.reload();
  });
})();
