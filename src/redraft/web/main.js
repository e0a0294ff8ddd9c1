// The frame around every screen, and the routes: `#/`, `#/worktrees/ID` and `#/units/ID`.

import { Inbox } from "./inbox/inbox.js";
import { useCall, useWindowEvent } from "./lib/hooks.js";
import { t } from "./lib/i18n.js";
import { Icon } from "./lib/icons.js";
import { html, render, useErrorBoundary, useLayoutEffect, useState } from "./lib/preact.js";
import { Toasts } from "./lib/toasts.js";
import { Avatar, Pending } from "./lib/widgets.js";
import { ROLES } from "./lib/wording.js";
import { isChinese } from "./public/language.js";
import { RefusedEdits } from "./review/edits.js";
import { TrunkPage } from "./review/trunk-page.js";
import { WorktreePage } from "./review/worktree-page.js";

function App() {
  const [hash, setHash] = useState(location.hash);
  useWindowEvent("hashchange", () => setHash(location.hash));
  const { value: caller, error } = useCall("whoami", {});
  const [crash, recover] = useErrorBoundary(reportError);
  useLayoutEffect(() => void (crash && recover()), [hash]);
  const [, kind, id] = hash.match(/^#\/(worktrees|units)\/(\w+)$/) ?? [];
  const Page = kind === "worktrees" ? WorktreePage : kind ? TrunkPage : Inbox;
  return html`
    <header class="topbar">
      <a class="brand" href="#/"><img src="static/public/logo.svg" alt="" width="22" height="22" />Redraft</a>
      ${kind && html`<a class="button quiet" href="#/"><${Icon} name="back" />${t("Inbox")}</a>`}
      ${caller && html`<${Account} caller=${caller} />`}
    </header>
    ${caller && !crash ? html`<${Page} key=${hash} id=${id} caller=${caller} />` : html`<main><${Pending} error=${crash ?? error} /></main>`}
    <${RefusedEdits} />
    <${Toasts} />`;
}

/** @param {{caller: Caller}} props */
const Account = ({ caller: { name, role } }) =>
  html`<form class="account" method="post" action="signout">
    <${Avatar} name=${name} isAgent=${role === "agent"} />
    <span>${name}</span>
    ${name !== ROLES[role] && html`<span class="muted">${ROLES[role]}</span>`}
    <button class="button quiet" type="submit">${t("Sign out")}</button>
  </form>`;

// Chromium goes on showing empty boxes for any short text that it drew while the font was loading.
if (isChinese) await document.fonts.load('1em "Bundled Chinese"', "中").catch(reportError);
render(html`<${App} />`, document.body);
