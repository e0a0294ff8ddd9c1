// A Unit's content beside its panels: the same for a Worktree and for trunk.

import { useWindowEvent } from "../lib/hooks.js";
import { t } from "../lib/i18n.js";
import { chord, isTyping } from "../lib/input.js";
import { html, useState } from "../lib/preact.js";
import { Avatar, Button, Tabs } from "../lib/widgets.js";
import { DeckView } from "../paged/deck-view.js";
import { DocumentView } from "../paged/document-view.js";
import { SheetView } from "../sheet/sheet-view.js";

const VIEWERS = { sheet: SheetView, doc: DocumentView, slide: DeckView };
const MOST_AVATARS = 4;

/** @typedef {import("./live.js").Live} Live */
/** @typedef {import("../lib/widgets.js").Tab & {content: Children}} Panel */

/**
 * @param {{unit: Unit, live: Live, panes: Pane[], focus: Focus | null, isEditing: boolean, switcher: Children,
 *   stepper: Children, tools: Children, panels: Panel[], panel: string, onPanel: (id: string) => void}} props
 */
export function Workbench({ unit, live, panes, focus, isEditing, switcher, stepper, tools, panels, panel, onPanel }) {
  const shown = panels.find((each) => each.id === panel) ?? panels[0];
  const [hasSide, setHasSide] = useState(true);
  const submit = isEditing ? live.outbox.submit : null;
  return html`<div class="workbench ${hasSide ? "" : "wide"}">
    <section class="stage" aria-label=${unit.name}>
      <div class="toolbar">
        ${switcher}
        ${isEditing ? html`<${UndoRedo} live=${live} />` : stepper}
        <div class="tools">
          ${live.isOffline && html`<span class="badge warning" role="status">${t("Reconnecting…")}</span>`}
          <${Presence} peers=${live.peers} />
          ${tools}
          <${Button} look="quiet" icon="panel" label=${t("Side panel")} isExpanded=${hasSide} onClick=${() => setHasSide(!hasSide)} />
        </div>
      </div>
      <${VIEWERS[unit.type]} panes=${panes} focus=${focus} submit=${submit} onPick=${live.setPicked} />
    </section>
    <aside class="side" aria-label=${t("Review")}>
      <${Tabs} look="underlined" label=${t("Review")} tabs=${panels} chosen=${shown.id} onChoose=${onPanel} />
      <div class="panel" role="tabpanel" aria-label=${shown.label} tabindex="0" key=${shown.id}>${shown.content}</div>
    </aside>
  </div>`;
}

/** @param {{live: Live}} props */
function UndoRedo({ live: { outbox } }) {
  useWindowEvent("keydown", (event) => {
    const key = chord(event);
    const isIdleCell = event.target instanceof Element && event.target.matches(".cell-input.idle");
    if ((key !== "Mod+z" && key !== "Mod+y") || (isTyping(event) && !isIdleCell)) return;
    event.preventDefault();
    (key === "Mod+y" || event.shiftKey ? outbox.redo : outbox.undo)();
  });
  const canUndo = outbox.undoable.length > 0 || outbox.unsent > 0;
  return html`<div class="history-tools">
    <${Button} look="quiet" icon="undo" label=${t("Undo")} onClick=${() => void outbox.undo()}
      refusal=${canUndo ? "" : t("You have no edit to undo.")} />
    <${Button} look="quiet" icon="redo" label=${t("Redo")} onClick=${() => void outbox.redo()}
      refusal=${outbox.redoable.length ? "" : t("You have no edit to redo.")} />
    <span class="muted" role="status">${outbox.unsent ? t("Saving…") : outbox.revision ? t("Saved") : ""}</span>
  </div>`;
}

/** @param {{peers: Peer[]}} props */
function Presence({ peers }) {
  const people = [...new Map(peers.map((peer) => [peer.name, peer])).values()];
  const label = t("Also here: {names}", { names: people.map((peer) => peer.name).join(", ") });
  return (
    people.length > 0 &&
    html`<div class="presence" role="img" aria-label=${label} title=${label}>
      ${people.slice(0, MOST_AVATARS).map((peer) => html`<${Avatar} name=${peer.name} isAgent=${peer.isAgent} />`)}
      ${people.length > MOST_AVATARS && html`<span class="muted">+${people.length - MOST_AVATARS}</span>`}
    </div>`
  );
}

/** @param {{isEditing: boolean, refusal?: string, onToggle: () => void}} props */
export const EditButton = ({ isEditing, refusal, onToggle }) =>
  html`<${Button} look=${isEditing ? "primary" : ""} icon=${isEditing ? "check" : "edit"} refusal=${refusal}
    onClick=${onToggle}>${isEditing ? t("Done") : t("Edit")}<//>`;
