// The sign-in page works without this. It adds Chinese, the refusal, and the way on to the page that was linked to.

import { isChinese } from "./language.js";

for (const element of isChinese ? document.querySelectorAll("[data-chinese]") : []) {
  element.textContent = element.getAttribute("data-chinese");
}
document.querySelector("[role=alert]")?.toggleAttribute("hidden", location.search !== "?refused");
document.forms[0].addEventListener("submit", () => {
  document.forms[0].action = `signin${location.hash}`;
});
