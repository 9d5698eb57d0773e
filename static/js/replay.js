// Steps through a replay without loading the page. Quick taps on Next add up, however slow the link.
"use strict";
(() => {
  const byId = (id) => document.getElementById(id);
  const shown = () => +document.querySelector("[aria-current=step]").dataset.step;
  let wanted = shown(), loading = false;

  function count() {
    byId("step").textContent = wanted;
    const panel = document.querySelector("[data-game]");
    if (wanted === shown()) panel.removeAttribute("aria-busy");
    else panel.setAttribute("aria-busy", "true");
  }

  async function load() {
    loading = true;
    while (wanted !== shown()) {
      const source = byId("replay");
      await htmx.ajax("GET", `${location.pathname}?step=${wanted}`, { source }).catch(() => {});
      if (source.isConnected) wanted = shown(); // It failed, and site.js has said why.
      count();
    }
    loading = false;
    Site.say(document.querySelector(".prompt").textContent);
  }

  Site.on("click", (event) => {
    const link = event.target.closest("[data-step]");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    const by = { back: -1, next: 1 }[link.id];
    wanted = by ? Math.max(0, Math.min(wanted + by, byId("last").dataset.step)) : +link.dataset.step;
    count();
    // On a phone, the board is below the review that speaks of it.
    if (link.id === "slip") byId("stage").scrollIntoView({ block: "nearest" });
    if (!loading) load();
  });
})();
