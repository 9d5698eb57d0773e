// Steps through a replay without loading the page. Quick taps on Next add up, however slow the link.
"use strict";
(() => {
  const byId = (id) => document.getElementById(id);

  Site.on("click", async (event) => {
    const link = event.target.closest("[data-step]");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    const counter = byId("step"), source = byId("replay");
    const by = { back: -1, next: 1 }[link.id];
    const step = by ? Math.max(0, Math.min(+counter.textContent + by, byId("last").dataset.step)) : link.dataset.step;
    counter.textContent = step;
    link.classList.add("pending");
    source.querySelector("[data-game]").setAttribute("aria-busy", "true");
    // On a phone, the board is below the review that speaks of it.
    if (link.id === "slip") byId("stage").scrollIntoView({ block: "nearest" });

    // A later tap cancels this request, and then takes over the counter.
    await htmx.ajax("GET", `${location.pathname}?step=${step}`, { source }).catch(() => {});
    if (!source.isConnected) Site.say(byId("stage").querySelector(".prompt").textContent);
  });

  for (const failure of ["htmx:sendError", "htmx:timeout", "htmx:responseError"]) {
    Site.on(failure, () => {
      byId("step").textContent = document.querySelector("[aria-current=step]").dataset.step;
      document.querySelectorAll(".pending").forEach((link) => link.classList.remove("pending"));
      document.querySelector("[aria-busy]")?.removeAttribute("aria-busy");
    });
  }
})();
