// The preview of a tap in a fight: targets are aimed at or fall, or a die is dropped.
"use strict";
Taps.previews.combat = (button, panel) => {
  const [kind, colour] = button.value;

  if (kind === "~") {
    // The button's value names the whole new aim, but is out of date while another tap waits.
    if (panel.matches("[aria-busy]")) {
      button.classList.toggle("aimed");
    } else {
      const names = button.value.match(/[RB]\d/g);
      for (const target of panel.querySelectorAll(".target:not(.struck)")) {
        const place = names.indexOf(target.textContent);
        if (target.classList.toggle("aimed", place >= 0)) names.splice(place, 1);
      }
    }
    for (const target of panel.querySelectorAll(".target[aria-pressed]")) target.setAttribute("aria-pressed", target.matches(".aimed"));
    Taps.prompt(panel, "Aiming…");
    return Taps.CHANGE;
  }

  if (kind === "x") {
    for (const target of panel.querySelectorAll(".aimed")) {
      target.classList.replace("aimed", "struck");
      Effects.animate(target, { translate: ["0 0", "0 -18px", "0 0"], rotate: ["0deg", "-20deg", "8deg"], filter: ["brightness(3)", "none"] }, 450);
    }
    const reel = { translate: ["0 0", "10px -4px", "-5px 0", "0 0"], rotate: ["0deg", "7deg", "-3deg", "0deg"], filter: ["brightness(2.2)", "none"] };
    Effects.animate(panel.querySelector("#foe"), reel, 500);
    Effects.sound("hit");
  } else if (kind === "d") {
    [...panel.querySelectorAll(colour === "R" ? ".pool .red" : ".pool .black")].at(-1).classList.add("dropped");
    Effects.sound("place");
  }
};
