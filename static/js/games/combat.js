// The preview of a tap in a fight: a target is aimed at or falls, or a die is dropped.
"use strict";
Taps.previews.combat = (button, panel) => {
  const [kind, colour] = button.value;
  if (kind === "~") {
    button.setAttribute("aria-pressed", button.classList.toggle("aimed"));
  } else if (kind === "x") {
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
