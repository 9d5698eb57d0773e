// The Print button. Without this file, the page says to use the browser's own command.
"use strict";
document.getElementById("print")?.addEventListener("click", () => print());
