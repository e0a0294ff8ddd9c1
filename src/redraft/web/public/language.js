// The first of the browser's languages that Redraft speaks.

const preferred = navigator.languages.find((tag) => /^(en|zh)\b/i.test(tag)) ?? "en";

export const isChinese = /^zh/i.test(preferred);
export const language = isChinese ? "zh-Hant-TW" : preferred;

document.documentElement.lang = language;
