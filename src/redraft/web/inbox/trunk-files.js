// Trunk's Units: open, download, and upload by button or by dropping files on the window.

import { call, newKey, unitPath } from "../lib/api.js";
import { DownloadButton, toBase64 } from "../lib/files.js";
import { useCall, useElement, useWindowEvent } from "../lib/hooks.js";
import { t } from "../lib/i18n.js";
import { Icon } from "../lib/icons.js";
import { html, useState } from "../lib/preact.js";
import { toast } from "../lib/toasts.js";
import { Button, Pending } from "../lib/widgets.js";
import { errorText, noticeText, refusalText, TYPES } from "../lib/wording.js";

/** @param {{caller: Caller, version: number}} props */
export function TrunkFiles({ caller, version }) {
  const { value, error } = useCall("trunk/list-units", {}, version);
  return html`<section class="files" aria-labelledby="files-title">
    <h2 id="files-title">${t("Files on trunk")}</h2>
    <p class="muted">${t("Trunk is the shared version that everyone sees.")}</p>
    ${!value && html`<${Pending} error=${error} />`}
    ${
      value?.units.length > 0 &&
      html`<ul class="card">
        ${value.units.map(
          (/** @type {Unit} */ unit) => html`<li key=${unit.id}>
            <a href="#/units/${unit.id}">
              <${Icon} name=${unit.type} />
              <span><strong>${unit.name}</strong><small>${TYPES[unit.type]} · ${t("Version {n}", { n: unit.revision })}</small></span>
            </a>
            <${DownloadButton} path=${unitPath(null, unit.id)} name=${unit.name} />
          </li>`,
        )}
      </ul>`
    }
    <${Upload} refusal=${refusalText(caller.refusals.create)} />
  </section>`;
}

/** @param {{refusal?: string}} props */
function Upload({ refusal }) {
  const chooser = /** @type {{current: HTMLInputElement}} */ (useElement());
  const [isOver, setOver] = useState(false);
  const [uploading, setUploading] = useState("");
  const [notes, setNotes] = useState(/** @type {{tone: string, text: string}[]} */ ([]));

  /** @param {File[]} files */
  async function upload(files) {
    if (refusal) return toast(refusal);
    setNotes([]);
    for (const file of files) {
      const note = (/** @type {string} */ tone, /** @type {string} */ text) =>
        setNotes((earlier) => [...earlier, { tone, text: `${file.name}: ${text}` }]);
      setUploading(file.name);
      try {
        const fields = { file_name: file.name, data: await toBase64(file), key: newKey() };
        for (const warning of (await call("trunk/import-file", fields)).warnings) note("warning", noticeText(warning));
      } catch (error) {
        note("danger", errorText(error));
      }
    }
    setUploading("");
  }

  useWindowEvent("dragover", (event) => {
    event.preventDefault();
    setOver(Boolean(event.dataTransfer?.types.includes("Files")));
  });
  useWindowEvent("dragleave", (event) => setOver(isOver && event.relatedTarget !== null));
  useWindowEvent("drop", (event) => {
    event.preventDefault();
    setOver(false);
    upload([...(event.dataTransfer?.files ?? [])]);
  });

  function choose() {
    upload([...(chooser.current.files ?? [])]);
    chooser.current.value = "";
  }

  return html`
    <div class="dropzone ${isOver ? "over" : ""}">
      <${Button} icon="upload" refusal=${refusal} onClick=${() => chooser.current.click()}>${t("Upload files")}<//>
      <p class="muted" role="status">
        ${uploading ? t("Uploading {name}…", { name: uploading }) : (refusal ?? t("or drop Excel, Word, PowerPoint or CSV files here"))}
      </p>
      <input type="file" hidden multiple accept=".xlsx,.xlsm,.csv,.tsv,.docx,.pptx" ref=${chooser} onChange=${choose} />
    </div>
    ${notes.map(({ tone, text }) => html`<p class="banner ${tone}" role="alert">${text}</p>`)}`;
}
