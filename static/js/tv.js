// The TV: it polls for ever, replaces the parts that have changed, and keeps the screen awake.
"use strict";
(() => {
  const POLL = 1000, RETRY = 3000, TIMEOUT = 8000, PAGE = 6000;
  const all = (selector, root = document) => [...root.querySelectorAll(selector)];
  const byId = (id) => document.getElementById(id);
  const main = document.querySelector("main");

  // A party too large for the screen is shown a page at a time.
  let page = 0, pageTimer;
  function showPage(number) {
    const pages = all(".tv-page");
    page = number % pages.length;
    pages.forEach((each, n) => (each.hidden = n !== page));
  }
  function turnTo(number) {
    showPage(number);
    clearTimeout(pageTimer);
    pageTimer = setTimeout(() => turnTo(page + 1), PAGE);
  }

  // For each part, what to animate, given the part as it was and as it is.
  const animations = {
    "tv-stage"(old, fresh) {
      const [before, after] = [old, fresh].map((part) => part.firstElementChild.dataset);
      const panel = fresh.querySelector(".panel");
      panel?.classList.toggle("rolled", before.roll !== after.roll);
      panel?.classList.toggle("moved", before.move !== after.move);
    },
    "tv-party"(old, fresh) {
      showPage(page);
      for (const row of all("[data-hp]", fresh)) {
        const change = row.dataset.hp - old.querySelector(`#${row.id}`)?.dataset.hp;
        if (!change) continue;
        row.dataset.change = change < 0 ? `−${-change}` : `+${change}`;
        row.classList.add(change < 0 ? "wounded" : "healed");
        setTimeout(() => row.classList.remove("wounded", "healed"), PAGE / 2);
        turnTo(all(".tv-page").indexOf(row.closest(".tv-page")));
      }
    },
    "tv-results"(old, fresh) {
      for (const line of all("li[id]", fresh)) line.classList.toggle("new", !old.querySelector(`#${line.id}`));
    },
  };

  // Each part as the server last sent it, before any class was added here.
  const sent = new Map(all("[data-part]").map((part) => [part.id, part.innerHTML]));
  const assets = (root) => all("link, script", root).map((tag) => tag.getAttribute("href") ?? tag.getAttribute("src")).join();

  function show(html) {
    const next = new DOMParser().parseFromString(html, "text/html");
    // This throws for a page that is not ours, such as a hotel network's.
    main.dataset.poll = next.querySelector("[data-poll]").dataset.poll;
    if (assets(next) !== assets(document)) return location.reload(); // The server was upgraded.
    for (const fresh of all("[data-part]", next)) {
      if (sent.get(fresh.id) === fresh.innerHTML) continue;
      sent.set(fresh.id, fresh.innerHTML);
      const old = byId(fresh.id);
      old.replaceWith(fresh);
      animations[fresh.id]?.(old, fresh);
    }
  }

  // Polling goes on even then, as a proxy may answer 404 while the server restarts.
  function goBlank() {
    for (const part of all("[data-part]")) part.replaceChildren(document.createElement("div"));
    sent.clear();
    main.dataset.poll = location.pathname;
  }

  let failures = 0;
  async function poll() {
    try {
      const reply = await fetch(main.dataset.poll, { signal: AbortSignal.timeout(TIMEOUT) });
      if (reply.status === 200) show(await reply.text());
      else if (reply.status === 404) goBlank();
      else if (reply.status !== 204) throw new Error(reply.statusText);
      byId("tv-gone").hidden = reply.ok;
      failures = 0;
    } catch {
      failures += 1;
    }
    byId("tv-offline").hidden = failures < 2;
    setTimeout(poll, failures || !byId("tv-gone").hidden ? RETRY : POLL);
  }

  // A browser lets go of the lock whenever the tab is hidden. It offers none over plain HTTP.
  const stayAwake = () => document.hidden || navigator.wakeLock?.request("screen").catch(() => {});
  document.addEventListener("visibilitychange", stayAwake);
  stayAwake();
  turnTo(0);
  setTimeout(poll, POLL);
})();
