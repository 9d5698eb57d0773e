// Pages that change while they are read or typed in: keeps them still, and their errors in view.
// All works without this file.
"use strict";
(() => {
  const on = (name, listener) => document.addEventListener(name, listener, { capture: true, passive: true });
  const all = (selector) => [...document.querySelectorAll(selector)];
  const top = (element) => element.getBoundingClientRect().top;
  const isOnScreen = (element) => {
    const { top, bottom, height } = element.getBoundingClientRect();
    return height > 0 && bottom > 0 && top < innerHeight;
  };

  // Safari gives no focus to a tapped checkbox, so the field in use is the one that last changed.
  let typedIn = null;
  on("input", ({ target }) => (typedIn = target));
  on("focusin", ({ target }) => (typedIn = target.matches("input, select, textarea") ? target : null));

  // What to keep in place, the best first. Swapped elements are found again by their ids.
  const anchors = () => {
    if (typedIn && isOnScreen(typedIn)) return [typedIn];
    if (!scrollY) return []; // At the top of a page, what arrives should be seen.
    const shown = all("main [id]").filter((each) => isOnScreen(each) && !each.closest("[data-sticky]"));
    // Of two columns that grow apart, the main one, on the left, stays still.
    const isAside = (each) => each.getBoundingClientRect().left > innerWidth / 2;
    shown.sort((one, other) => isAside(one) - isAside(other));
    const pointedAt = shown.filter((each) => each.matches("a:hover, button:hover"));
    return [...pointedAt, ...shown.filter((each) => top(each) >= 0), ...shown.reverse()];
  };

  // Gives the function that scrolls an anchor back to where it is now.
  const markPlace = () => {
    const marks = anchors().map((anchor) => {
      const box = anchor.closest("[data-scrolls]");
      return { anchor, box, onScreen: top(anchor), inBox: box && top(anchor) - top(box) };
    });
    const page = document.documentElement.style;
    // A page that got shorter would be scrolled up to fit.
    const keepRoom = (y) => (page.minHeight = `${Math.ceil(y + innerHeight)}px`);
    keepRoom(scrollY);
    return () => {
      for (const { anchor, box, onScreen, inBox } of marks) {
        const now = anchor.isConnected ? anchor : document.getElementById(anchor.id);
        if (!now?.getClientRects().length) continue;
        if (box?.isConnected) box.scrollTop += top(now) - top(box) - inBox;
        const shift = top(now) - onScreen;
        if (Math.abs(shift) < 1) return;
        keepRoom(scrollY + shift);
        return scrollBy({ top: shift, behavior: "instant" });
      }
    };
  };

  const markInvalid = () => {
    for (const message of all(".message")) {
      for (const control of all(`[aria-describedby~="${message.id}"]`)) {
        if (message.querySelector(".error")) control.setAttribute("aria-invalid", "true");
        else control.removeAttribute("aria-invalid");
      }
    }
  };

  // While no error can be seen, the first is copied to the edge of the screen.
  const copy = Object.assign(document.createElement("p"), { className: "error-copy", hidden: true, ariaHidden: "true" });
  document.body.append(copy);
  const isSeen = (error) => {
    const { left, width, top, bottom } = error.getBoundingClientRect();
    const aboveKeyboard = bottom <= visualViewport.offsetTop + visualViewport.height + 1;
    return aboveKeyboard && [top + 2, bottom - 2].every((y) => document.elementFromPoint(left + width / 2, y) === error);
  };
  const copyError = () => {
    const errors = all(".message .error").filter((error) => !error.closest("details:not([open])"));
    copy.hidden = !errors.length || errors.some(isSeen);
    if (copy.hidden) return;
    copy.textContent = errors[0].textContent;
    const wouldCover = typedIn && isOnScreen(typedIn) && top(typedIn) < copy.offsetHeight + 16;
    copy.classList.toggle("low", Boolean(wouldCover));
    copy.style.translate = wouldCover ? "" : `0 ${visualViewport.offsetTop}px`;
  };
  on("scroll", copyError);
  on("toggle", copyError);
  for (const name of ["resize", "scroll"]) visualViewport.addEventListener(name, copyError);
  addEventListener("load", copyError);

  on("htmx:beforeSwap", ({ detail }) => {
    if (!detail.shouldSwap || !detail.requestConfig.elt.closest("[data-steady]")) return;
    const restorePlace = markPlace();
    // This runs once htmx has made all of the reply's swaps, and before they are painted.
    queueMicrotask(() => {
      markInvalid();
      restorePlace();
      copyError();
    });
  });

  // A message that has not changed is left alone, so that it is not read out at every key.
  on("htmx:oobBeforeSwap", ({ detail }) => {
    const { target, fragment } = detail;
    if (target.matches("[aria-live]") && target.textContent === fragment.textContent) detail.shouldSwap = false;
  });
})();
