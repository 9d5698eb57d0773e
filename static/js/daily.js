// Tells the server the browser's time zone, so that the daily turns at the player's midnight.
// Without this file it turns at 00:00 UTC.
"use strict";
(() => {
  const page = document.currentScript.dataset;
  const address = new URL(location);

  const reportZone = () => {
    const zone = `${Intl.DateTimeFormat().resolvedOptions().timeZone ?? ""}~${-new Date().getTimezoneOffset()}`;
    const secure = location.protocol === "https:" ? "; Secure" : "";
    try {
      document.cookie = `webgame.zone=${zone}; Path=${page.path}; Max-Age=${400 * 86400}; SameSite=Lax${secure}`;
    } catch {
      // Where cookies are blocked, the address carries the zone.
    }
    return zone;
  };

  // A page that was made for another zone is asked for again, with the zone in its address.
  // The reply to that is final, whatever the server made of it, so this cannot loop.
  const zone = reportZone();
  if (zone !== page.zone && zone !== address.searchParams.get("zone")) {
    address.searchParams.set("zone", zone);
    location.replace(address);
    return;
  }
  // Neither belongs in a bookmark or a copied address.
  for (const name of ["zone", "received"]) address.searchParams.delete(name);
  if (address.search !== location.search) history.replaceState(history.state, "", address);

  // The server says how long is left, as the device's clock may be wrong.
  const midnight = Date.now() + page.reloadIn * 1000;
  const counted = (count, unit) => (count ? `${count} ${unit}${count === 1 ? "" : "s"}` : "");
  let timer;
  const update = () => {
    clearTimeout(timer);
    const moved = reportZone() !== zone;
    if (!page.reloadIn || document.hidden) return;
    const left = midnight - Date.now();
    if (left <= 0 || moved) {
      // A phone that has just woken may have no network yet.
      if (navigator.onLine) location.reload();
      return;
    }
    const minutes = Math.ceil(left / 60000);
    const countdown = document.getElementById("countdown");
    if (countdown) countdown.textContent = `${counted(Math.floor(minutes / 60), "hour")} ${counted(minutes % 60, "minute")}`.trim();
    timer = setTimeout(update, left % 60000 || 60000);
  };
  document.addEventListener("visibilitychange", update);
  addEventListener("online", update);
  addEventListener("pageshow", update);
})();
