// The projector's page. Its policy forbids inline styles, so sizes come as data and are set here.

import { keepLive } from "/live.js";

function setSizes() {
  for (const name of ["percent", "columns", "rows", "chars"]) {
    for (const element of document.querySelectorAll(`[data-${name}]`)) {
      element.style.setProperty(`--${name}`, element.dataset[name]);
    }
  }
}

keepLive({ address: () => "/projector/parts", everyMs: 400, afterUpdate: setSizes });
