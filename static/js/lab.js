// The odds lab: marks the answers that no longer belong to the form. All works without this file.
"use strict";
(() => {
  const form = document.querySelector(".lab");
  const retry = document.getElementById("retry");

  // Whatever a request did not refill is out of date, be the cause a field, the server or the network.
  const refilled = new Set();
  form.addEventListener("htmx:beforeRequest", () => refilled.clear());
  form.addEventListener("htmx:oobAfterSwap", ({ detail }) => refilled.add(detail.target.id));
  form.addEventListener("htmx:afterRequest", () => {
    for (const part of form.querySelectorAll(".live")) part.inert = !refilled.has(part.id);
    retry.hidden = refilled.size > 0;
  });

  // Tune with nothing typed takes the chance that the field shows, which later changes must keep.
  const chance = document.getElementById("chance");
  form.querySelector("[name=apply][value=tuning]")?.addEventListener("click", () => {
    chance.value = chance.value.trim() || chance.placeholder;
  });
})();
