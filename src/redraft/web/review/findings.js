// What the automatic checks found.

import { t } from "../lib/i18n.js";
import { Icon } from "../lib/icons.js";
import { html } from "../lib/preact.js";
import { Empty } from "../lib/widgets.js";
import { findingTitle, locationText } from "../lib/wording.js";
import { findingPlace } from "./marks.js";

/** @param {{findings: Finding[], focus: Focus | null, onJump: (focus: Focus) => void}} props */
export function Findings({ findings, focus, onJump }) {
  if (!findings.length) return html`<${Empty} icon="check" title=${t("The automatic checks found nothing")} />`;
  return html`<ul class="entries">
    ${findings.map(
      (finding) => html`<li key=${finding.key}>
        <button type="button" class="entry" aria-current=${finding.key === focus?.id}
          onClick=${() => onJump({ id: finding.key, place: findingPlace(finding) })}>
          <span class="heading">
            <${Icon} name="warning" /><strong>${findingTitle(finding)}</strong>
            ${finding.introduced && html`<span class="badge warning">${t("New in this draft")}</span>`}
          </span>
          <span class="muted">${locationText(finding.location)}</span>
          <span lang="en">${finding.message}</span>
        </button>
      </li>`,
    )}
  </ul>`;
}
