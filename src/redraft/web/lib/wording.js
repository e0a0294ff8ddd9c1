// The server's replies in a reviewer's words. Its sentences are English, so Chinese is built from their codes.

import { isChinese } from "../public/language.js";
import { Refusal } from "./api.js";
import * as terms from "./chinese-terms.js";
import { formatNumber, t } from "./i18n.js";

export const STATES = {
  draft: t("In progress"),
  ready: t("Waiting for review"),
  merged: t("Merged"),
  discarded: t("Discarded"),
};

/** @type {Record<string, string>} */
export const ROLES = { viewer: t("viewer"), agent: t("agent"), editor: t("editor"), owner: t("owner") };

export const TYPES = { sheet: t("Workbook"), doc: t("Document"), slide: t("Presentation") };

/** Failures whose own wording is for the command line. @type {Record<string, string | undefined>} */
const FAILURES = {
  unavailable: t("Redraft cannot be reached. Check your connection."),
  unauthenticated: t("You have been signed out. Reload the page to sign in again."),
  "stale-preview": t("Something changed while you were deciding, so nothing was merged. Please look again."),
};

/** @param {string} text */
const capitalized = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** @param {string | undefined} reason */
export function refusalText(reason) {
  const [, needed, role] = reason?.match(/^It takes the (\w+) role .* has the (\w+) role\.$/) ?? [];
  return needed
    ? t("This takes the {needed} role. Yours is {role}.", { needed: ROLES[needed], role: ROLES[role] })
    : reason;
}

/** @param {unknown} error */
export function errorText(error) {
  if (!(error instanceof Refusal)) return `${t("Something went wrong.")} ${error}`;
  const hint = error.hint.includes("`") || error.hint.includes(" --") ? "" : error.hint;
  const detail = error.code === "forbidden" ? refusalText(error.message) : `${error.message} ${hint}`.trim();
  return FAILURES[error.code] ?? `${(isChinese && terms.ERRORS[error.code]) || ""}${detail}`;
}

/** @param {Notice} notice */
export const noticeText = ({ code, message }) => `${(isChinese && terms.NOTICES[code]) || ""}${message}`;

/** "Data!B2" is the same in every language; "paragraph 3" is not. @param {string} location */
export function locationText(location) {
  if (/![A-Z\d:]+$/.test(location)) return location.replace(/^'(.*)'!/, (_, name) => `${name.replaceAll("''", "'")}!`);
  if (!isChinese) return capitalized(location);
  const parts = location.split(/, (?![^“]*”)/).map((part) => {
    const [, noun = "", which = ""] = part.match(/^([a-z ]+?)s?(?: ([\d–-]+|“.*”))?$/s) ?? [];
    return terms.COUNTED[noun.replaceAll(" ", "-")]?.replace("{n}", () => which) ?? part;
  });
  return parts.join("，");
}

/** @param {Change} change */
export function changeText({ kind, location, summary, words, count = 1 }) {
  if (!isChinese) {
    // The list shows the location, and any words, apart.
    const isPrefixed =
      /^(paragraph|slide|table) /.test(location) && summary.toLowerCase().startsWith(location.toLowerCase());
    const rest = isPrefixed ? summary.slice(location.length).replace(/^:? /, "") : summary;
    return capitalized(words ? rest.replace(/: “.*/s, "") : rest);
  }
  const [, noun, verb] = kind.match(/^(.*?)(?:-(added|deleted|hidden|moved|renamed|resized|shown|sorted))?$/) ?? [];
  if (!terms.NOUNS[noun]) return summary;
  return `${terms.VERBS[verb ?? "changed"]}${terms.NOUNS[noun]}${count > 1 ? `（${formatNumber(count)} 項）` : ""}`;
}

/** @param {Conflict} conflict */
export const conflictText = ({ kind, message }) =>
  isChinese ? (terms.CONFLICTS[kind] ?? terms.CONFLICTS[kind.replace(/.*-/, "")] ?? terms.CONFLICTS.other) : message;

/** @param {Finding} finding */
export const findingTitle = ({ rule }) => (isChinese && terms.RULES[rule]) || capitalized(rule.replaceAll("-", " "));

/** A row of values is a glimpse, where fifteen digits would crowd out the rest. @param {unknown} value */
const rounded = (value) =>
  typeof value === "number" ? Number(Math.abs(value) < 1 ? value.toPrecision(4) : value.toFixed(4)) : value;

/** @param {unknown} value @returns {string} */
export function valueText(value) {
  if (value === null || value === undefined || value === "") return t("(empty)");
  if (typeof value === "number") return formatNumber(value);
  if (typeof value === "boolean") return value ? "TRUE" : "FALSE";
  if (Array.isArray(value))
    return value
      .map(rounded)
      .map(valueText)
      .join(Array.isArray(value[0]) ? "; " : ", ");
  if (typeof value !== "object") return String(value);
  const named = Object.entries(value).map(([name, each]) => {
    const shown = typeof each === "boolean" ? (each ? t("on") : t("off")) : valueText(each);
    return `${(isChinese && terms.PROPERTIES[name]) || name.replaceAll("_", " ")}: ${shown}`;
  });
  return named.join(", ") || t("(empty)");
}

/** A revision's message, where Redraft wrote it. @param {string} message */
export function messageText(message) {
  const [, verb, rest] = message.match(/^(Edit|Undo revision|Import) (.+)$/) ?? [];
  if (message === "Create") return t("Created");
  if (verb === "Edit") return t("Edit {place}", { place: isChinese ? locationText(rest) : rest });
  if (verb === "Import") return t("Upload {name}", { name: rest });
  return verb ? t("Undo version {n}", { n: rest }) : message;
}
