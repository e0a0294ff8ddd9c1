// Files between the browser and the server, where they travel as base64.

import { call } from "./api.js";
import { t } from "./i18n.js";
import { html } from "./preact.js";
import { reported, toast } from "./toasts.js";
import { Button } from "./widgets.js";
import { noticeText } from "./wording.js";

/** @param {File} file @returns {Promise<string>} */
export const toBase64 = (file) =>
  new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).replace(/^[^,]*,?/, ""));
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(file.slice());
  });

/** @param {string} path @param {number} [revision] */
async function download(path, revision) {
  const { data, file_name, warnings } = await call(`${path}/export`, { revision });
  const text = atob(data);
  const bytes = new Uint8Array(text.length).map((_, index) => text.charCodeAt(index));
  const href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: file_name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
  for (const warning of warnings) toast(noticeText(warning));
}

/** @param {{path: string, name: string, revision?: number}} props */
export const DownloadButton = ({ path, name, revision }) =>
  html`<${Button} look="quiet" icon="download" label=${t("Download {name}", { name })}
    onClick=${() => reported(download(path, revision))} />`;
