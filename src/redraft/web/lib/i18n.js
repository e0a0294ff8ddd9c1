// Text in the reader's language. The English is its own key.

import { isChinese, language } from "../public/language.js";
import { CHINESE } from "./chinese.js";

const numbers = new Intl.NumberFormat(language, { maximumSignificantDigits: 15 });
const relative = new Intl.RelativeTimeFormat(language, { numeric: "auto" });

/** @param {number} value */
export const formatNumber = (value) => numbers.format(value);

/** `one|many` chooses by `n`. @param {string} english @param {Record<string, string | number>} [values] */
export function t(english, values = {}) {
  const forms = ((isChinese && CHINESE[english]) || english).split("|");
  return forms[values.n === 1 ? 0 : forms.length - 1].replace(/\{(\w+)\}/g, (_, name) => {
    const value = values[name];
    return typeof value === "number" ? formatNumber(value) : value;
  });
}

/** @param {number} time seconds since 1970 */
export function ago(time) {
  const minutes = Math.floor((Date.now() / 1000 - time) / 60);
  if (minutes < 1) return t("just now");
  if (minutes < 60) return relative.format(-minutes, "minute");
  if (minutes < 24 * 60) return relative.format(-Math.floor(minutes / 60), "hour");
  return new Date(time * 1000).toLocaleDateString(language, { dateStyle: "medium" });
}

/** @param {number} time seconds since 1970 */
export const exactTime = (time) =>
  new Date(time * 1000).toLocaleString(language, { dateStyle: "long", timeStyle: "short" });
