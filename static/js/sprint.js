// Shows a sprint's clock. The server keeps the time: this counts down from what it last said, and
// asks again when the count runs out or the page wakes. The device's date plays no part.
"use strict";
(() => {
  const TICK_MS = 100, RETRY_MS = 1500, TIMEOUT_MS = 8000;
  const URGENT = 10, CALLED = [60, 30, URGENT], BEATS = 5; // In seconds left.

  const panel = () => document.querySelector("[data-game]");
  const clockIn = (part) => part.querySelector("#clock");
  const stampIn = (part) => part.querySelector("[name=stamp]")?.value;

  let sprint, end, shown;
  let mustAsk = false, askAfter = 0;

  // A slow reply overstates the time left, so the earliest end that any has given is the truest.
  function hear(heardAt) {
    const said = clockIn(document)?.dataset;
    if (!said) return;
    end = Math.min(heardAt + Number(said.left), said.sprint === sprint ? end : Infinity);
    sprint = said.sprint;
  }

  function tick() {
    const clock = clockIn(document);
    if (!clock) return;
    const left = Math.max(0, end - performance.now()), seconds = Math.ceil(left / 1000);
    const figures = clock.querySelector("b"), bar = panel().querySelector(".time-bar rect");
    const text = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
    if (figures.textContent !== text) figures.textContent = text;
    bar.replaceChildren();
    bar.setAttribute("width", `${(100 * left) / clock.dataset.whole}%`);
    panel().classList.toggle("urgent", seconds <= URGENT);
    // Taps that were made in time are still sent, and the result waits for them.
    for (const part of panel().querySelectorAll(".table, .console")) part.inert = !left;
    if (seconds < shown) call(seconds);
    shown = seconds;
    if ((mustAsk || !left) && !document.hidden && !panel().ariaBusy && performance.now() >= askAfter) ask(clock.dataset.url);
  }

  // For those who cannot watch the clock.
  function call(seconds) {
    if (seconds && CALLED.some((mark) => seconds <= mark && mark < shown)) {
      document.getElementById("time-call").textContent = `${seconds} seconds left.`;
    }
    if (seconds && seconds <= BEATS && !document.hidden) Effects.play("tap");
  }

  // Not through htmx, which would drop a tap that was made meanwhile.
  async function ask(url) {
    const asked = panel();
    askAfter = Infinity;
    try {
      const reply = await fetch(url, { headers: { "HX-Request": "true" }, signal: AbortSignal.timeout(TIMEOUT_MS) });
      const html = await reply.text();
      if (reply.status === 400) return location.reload();
      if (!reply.ok) throw new Error(html);
      askAfter = 0;
      if (asked === panel() && !asked.ariaBusy) show(html);
    } catch {
      askAfter = performance.now() + RETRY_MS;
      if (end <= performance.now()) Site.alert("Time is up, but the server cannot be reached. Your score is safe. Still trying…");
    }
  }

  function show(html) {
    const fresh = new DOMParser().parseFromString(html, "text/html");
    mustAsk = false;
    Site.alert("");
    if (fresh.querySelector(".result")) {
      Site.holdHeight();
      htmx.swap(panel(), html, { swapStyle: "outerHTML" });
      Site.say([...panel().querySelectorAll("[data-say]")].map((part) => part.textContent).join(" "));
      Site.focus(panel());
      Effects.play(panel().dataset.sound);
    } else if (stampIn(fresh) === stampIn(document)) {
      end = performance.now() + Number(clockIn(fresh).dataset.left);
    } else {
      askAfter = Infinity;
      location.reload(); // Another tab has played on.
    }
  }

  Site.on("htmx:afterSwap", () => {
    // The field outlives each swap, but the last puzzle's answer is no use for this one.
    const typed = document.querySelector(".rolled #answer");
    if (typed) typed.value = "";
    hear(performance.now());
    tick();
  });

  // This count may stand still while a phone sleeps.
  Site.on("visibilitychange", () => {
    mustAsk = true;
    tick();
  });

  hear(performance.getEntriesByType("navigation")[0]?.responseStart ?? 0);
  tick();
  setInterval(tick, TICK_MS);
})();
